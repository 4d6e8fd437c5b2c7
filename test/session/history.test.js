import assert from 'node:assert/strict'
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { SessionManager } from '@earendil-works/pi-coding-agent'
import { covers } from '../conformance/covers.js'
import { call, createWorld, piExample, repo } from '../rig/index.js'

covers('ctx.sessionManager', 'pi.appendEntry', 'pi.appendUsage', 'pi.setLabel', 'pi.getSettings')
covers('pi.setSessionName', 'pi.getSessionName', 'event:session_info_changed')

const packages = [
  join(repo, 'test/fixtures/session-probe.js'),
  piExample('bookmark.ts'),
  piExample('session-name.ts'),
  '$ROOT/titles.js',
]

function titles(pi) {
  pi.on('session_info_changed', ({ name }) => process.getBuiltinModule('node:fs').appendFileSync('titles', `${name}\n`))
}

const TURN = ['user one', 'assistant note', 'custom from the tool', 'toolResult noted', 'assistant first']

test("Pi's session follows DSH's across restarts, forks and removal", async t => {
  const files = { 'note.txt': 'on file', '$ROOT/titles.js': titles, '$AGENT/settings.json': { quietStartup: true } }
  const world = await createWorld(t, { packages, files, script: [call('note', {}), 'first'] })
  const web = await world.web()
  const dump = async session => JSON.parse((await web.until(() => session.command('/dump'))).text)
  const session = await web.session()
  await dump(session)
  await session.prompt('one')
  let before
  let read

  await t.test('entries, labels, usage and details are kept', async () => {
    for (const line of ['/keep mine', '/bookmark start', '/spend'])
      assert.equal((await session.command(line)).kind, 'success')
    const state = await dump(session)
    assert.deepEqual(state.has, [...TURN, 'custom mine'])
    assert.deepEqual(state.labels, ['start'])
    assert.equal(state.id, session.id)
    assert.equal(state.quietStartup, true)
    assert.equal(state.entries.find(entry => entry.type === 'usage').usage.input, 7)
    assert.deepEqual(state.entries.find(entry => entry.message?.role === 'toolResult').message.details, {
      kept: [1, 2],
    })
    assert.deepEqual(SessionManager.open(state.file).getEntries(), state.entries)
  })

  await t.test("the name is DSH's title, in both directions", async () => {
    await session.command('/session-name From Pi')
    await web.until(() => session.events('session/title').at(-1)?.data.title === 'From Pi')
    await session.rpc('rename', { title: 'From DSH' })
    assert.equal((await session.command('/session-name')).text, 'Session: From DSH')
    assert.deepEqual(world.read('titles').trim().split('\n').slice(-2), ['From Pi', 'From DSH'])
    before = await dump(session)
  })

  await t.test("a user's fork starts with the same entries", async () => {
    await session.prompt('two')
    const fork = await session.fork(session.events('turn/end')[0].seq)
    const state = await dump(fork)
    assert.deepEqual(state.has, before.has)
    assert.deepEqual(state.entries.slice(0, before.entries.length), before.entries)
    assert.notEqual(state.file, before.file)
    assert.equal(world.readLines('trace.jsonl').findLast(event => event.type === 'session_start').reason, 'fork')
  })

  await t.test('the session opens without the plugin', async () => {
    before = await dump(session)
    await web.stop()
    world.configure({}, [{ id: 'pi2dsh', disabled: true }])
    await web.restart()
    world.model.script([call('read', { file_path: 'note.txt' }), 'without'])
    const { text, requests } = await session.prompt('three')
    assert.equal(text, 'without')
    assert.deepEqual(requests[0].toolResults, ['noted'])
    read = requests[1].toolResults.at(-1)
    assert.match(read, /on file/)
    assert.equal(await session.command('/pi'), undefined)
  })

  await t.test('a damaged side file gives one warning, and what DSH logged meanwhile is added', async () => {
    await web.stop()
    const lines = readFileSync(before.file, 'utf8').split('\n')
    const lost = lines.findIndex(line => line.includes('"usage","id"'))
    writeFileSync(before.file, `\uFEFF${lines.with(lost, 'null').join('\r\n')}`)
    appendFileSync(before.file, '{"type":"custom","id":"torn')
    world.configure(world.config)
    await web.restart()

    const state = await dump(session)
    assert.deepEqual(state.has, [
      ...before.has,
      'user three',
      'assistant read',
      `toolResult ${read}`,
      'assistant without',
    ])
    const kept = before.entries.filter(entry => entry.type !== 'usage').map(entry => entry.id)
    assert.deepEqual(
      state.entries.slice(0, kept.length).map(entry => entry.id),
      kept,
    )
    assert.deepEqual(state.labels, ['start'])
    assert.match(web.stderr, /^pi2dsh: .*2 unreadable line.*\n$/)
    await session.command('/keep later')
    assert.equal(SessionManager.open(state.file).getBranch().at(-1).data, 'later')
  })
})
