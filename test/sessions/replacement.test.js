import assert from 'node:assert/strict'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { covers } from '../conformance/covers.js'
import { createWorld, repo } from '../rig/index.js'

covers('ctx.newSession', 'ctx.fork', 'ctx.switchSession', 'ctx.reload', 'event:resources_discover')
covers('event:session_start', 'event:session_shutdown', 'event:session_before_switch', 'event:session_before_fork')

const packages = [join(repo, 'test/fixtures/session-probe.js')]
const script = request => `re: ${said(request).at(-1)}`
const said = request => request.userTexts.filter(text => !text.startsWith('Current runtime context'))

test('newSession, fork, switchSession and reload do what they do under Pi', async t => {
  const steps = [
    'one',
    '/keep mine',
    'two',
    '/veto',
    '/fresh',
    '/branch',
    '/veto',
    '/branch',
    '/fresh',
    '/back',
    '/again',
    'last',
  ]
  const world = await createWorld(t, { packages, script })
  const [web, pi] = await Promise.all([world.web(), world.pi(steps)])
  const first = await web.session()
  await web.until(() => first.command('/dump'))
  let session = first
  for (const step of steps) {
    if (!step.startsWith('/')) await session.prompt(step)
    else assert.equal((await session.command(step)).kind, 'success', step)
    // The session that has the process is the one that wrote last.
    const asked = world.model.requests.length > 0 && said(world.model.requests.at(-1)).at(-1)
    if (asked?.startsWith?.('after') && step.startsWith('/')) {
      const holder = readdirSync(world.path('$DSH_HOME/pi2dsh/sessions')).find(name =>
        world.read(`$DSH_HOME/pi2dsh/sessions/${name}`).includes(asked),
      )
      session = await web.attach(holder.replace('.jsonl', ''))
    }
  }

  assert.deepEqual(world.model.requests.map(said), pi.requests.map(said))
  // Pi has quit by now, and DSH has not.
  assert.deepEqual(world.readLines('trace.jsonl'), pi.oracle.readLines('trace.jsonl').slice(0, -1))
  const items = await web.api.sessions()
  assert.equal(items.length, 3)

  await t.test('the session that was left gets a process again', async () => {
    assert.deepEqual(said((await first.prompt('three')).requests[0]), ['one', 'two', 'three'])
    assert.equal(world.readLines('trace.jsonl').findLast(event => event.type === 'session_start').reason, 'resume')
  })

  await t.test('what DSH cannot do fails with the reason', async () => {
    assert.match((await first.command('/climb')).text, /navigateTree is unavailable.*linear/)
    assert.match((await first.command('/back /elsewhere/pi-session.jsonl')).text, /DSH opens only its own sessions/)
    assert.equal((await first.prompt('four')).text, 're: four')
    assert.equal(
      web.stderr,
      "pi2dsh: session-probe: uses ctx.navigateTree, which is unavailable. DSH's log is linear; use ctx.fork.\n",
    )
  })
})

test('headless prints the answer of the session that a command moved to', async t => {
  const world = await createWorld(t, { packages, script })
  const [dsh, pi] = await Promise.all([world.dsh('/fresh'), world.pi('/fresh')])
  assert.deepEqual([dsh.code, dsh.stdout, dsh.stderr], [0, pi.stdout, ''])
  assert.deepEqual(dsh.requests.map(said), [['from setup', 'after new']])
  assert.deepEqual(world.readLines('trace.jsonl'), pi.oracle.readLines('trace.jsonl'))
})
