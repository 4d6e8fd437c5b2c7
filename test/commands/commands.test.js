import assert from 'node:assert/strict'
import { test } from 'node:test'
import { covers } from '../conformance/covers.js'
import { call, createWorld, piExample } from '../rig/index.js'

covers('pi.registerCommand', 'pi.registerFlag', 'pi.getFlag')

function commands(pi) {
  const say = (name, answer) => pi.registerCommand(name, { handler: async (args, ctx) => ctx.ui.notify(answer(args)) })
  for (const name of ['compact', 'model', 'My:Cmd', '2fa']) say(name, args => `${name} got ${args}`)
  pi.registerFlag('loud', { type: 'boolean', default: false })
  pi.registerFlag('depth', { type: 'string' })
  pi.registerFlag('plain', { type: 'string', default: 'as declared' })
  say('flags', () => JSON.stringify(['loud', 'depth', 'plain'].map(name => pi.getFlag(name))))
  say('grow', () => (say('grown', () => 'here'), 'added'))
  say('broken', () => JSON.parse('{'))
  pi.registerCommand('1st', { handler: async args => pi.sendUserMessage(`do ${args}`) })
}

const files = {
  '$ROOT/kit/package.json': {
    name: 'kit',
    version: '1.2.3',
    pi: { extensions: ['main.js'], prompts: ['prompts'], skills: ['skills'] },
  },
  '$ROOT/kit/main.js': commands,
  '$ROOT/kit/prompts/review.md':
    '---\ndescription: Review\nargument-hint: <file>\n---\nReview $1 for ${@:2}; {{all}}: $ARGUMENTS',
  '$ROOT/kit/skills/tea/SKILL.md':
    '\uFEFF---\r\nname: Brew_Tea\r\ndescription: How to {{brew}}\r\n---\r\nSteep for {{.Minutes}}.\r\n',
  '$ROOT/kit/skills/hidden/SKILL.md':
    '---\nname: hidden\ndescription: Not for the model\ndisable-model-invocation: true\n---\nSecret.',
}
const packages = ['$ROOT/kit', piExample('dynamic-resources')]
const options = { packages, files, config: { flags: { loud: true, depth: 3 } } }
const REVIEW = '/review "a b.ts" style and speed'

test('commands, templates and skills on the web', async t => {
  const world = await createWorld(t, options)
  const [web, pi] = await Promise.all([world.web(), world.pi(REVIEW)])
  const session = await web.session()
  await web.until(() => session.command('/flags'))
  const text = async line => (await session.command(line)).text

  await t.test('a name that DSH forbids or has gets another', async () => {
    assert.equal(await text('/pi-compact x  y'), 'compact got x  y')
    assert.equal(await text('/pi-model'), 'model got ')
    assert.equal(await text('/my-cmd z'), 'My:Cmd got z')
    assert.equal(await text('/pi-2fa'), '2fa got ')
  })

  await t.test('flags, a command added later, and a failure', async () => {
    assert.equal(await text('/flags'), '[true,"3","as declared"]')
    await session.command('/grow')
    assert.equal(await text('/grown'), 'here')
    const { kind, text: message } = await session.command('/broken')
    assert.equal(kind, 'error')
    assert.match(message, /^kit: \/broken failed: .*JSON/)
  })

  await t.test("a template is expanded as Pi expands it, and is the user's message", async () => {
    const { requests, events } = await session.turn(() => session.command(REVIEW))
    assert.equal(requests[0].userTexts[0], pi.requests[0].userTexts[0])
    assert.match(requests[0].userTexts[0], /^Review a b.ts for style and speed; \{\{all\}\}/)
    assert.equal(events.find(event => event.type === 'user/message').data.source.kind, 'user')
    assert.equal((await session.commands()).find(({ name }) => name === 'review').input.hint, '<file>')
    assert.match(
      (await session.turn(() => session.command('/dynamic'))).requests[0].text,
      /Summarize the current repository/,
    )
  })

  await t.test("skills are in DSH's catalog and load through its tool", async () => {
    world.model.script([call('skill', { name: 'brew-tea' })])
    const [first, second] = (await (await web.session()).prompt('tea')).requests
    assert.match(first.text, /brew-tea[^]*How to \{\{brew\}\}[^]*dynamic-resources/)
    assert.doesNotMatch(first.text, /Not for the model/)
    assert.match(second.toolResults[0], /kit.skills.tea[^]*Steep for \{\{\.Minutes\}\}\./)
  })

  await t.test('/pi shows what each package contributes', async () => {
    const status = await text('/pi')
    assert.match(
      status,
      /^kit 1\.2\.3\n {2}commands: \/pi-compact \(Pi's \/compact\),.*\n {2}prompts: \/review\n {2}skills: .*Brew_Tea/m,
    )
    assert.match(status, /error: kit: \/broken failed/)
    assert.match(await text('/pi  Matrix'), /Unavailable:[^]*event:cache_warming_decision: /)
    assert.deepEqual(JSON.parse(await text('/pi matrix --json'))['pi.events'], { status: 'same' })
    assert.match(await text('/pi nope'), /Use one of: status, .*matrix/)
    assert.equal(web.stderr, '')
  })
})

test('commands and templates in headless', async t => {
  const world = await createWorld(t, {
    ...options,
    config: { flags: { '--Loud': 'True' } },
    script: request => `re: ${request.userTexts[0]}`,
  })
  const run = async line => {
    const { code, stdout, stderr } = await world.dsh(line)
    return [code, stdout.trim(), stderr]
  }
  assert.deepEqual(await run('/flags'), [0, '[true,null,"as declared"]', ''])
  assert.deepEqual(await run('/pi-1st this'), [0, 're: do this', ''])
  assert.deepEqual(await run('/review a b'), [0, 're: Review a for b; {{all}}: a b', ''])
  assert.deepEqual(await run('/etc/hosts is what?'), [0, 're: /etc/hosts is what?', ''])
  const [code, , stderr] = await run('/broken')
  assert.equal(code, 1)
  assert.match(stderr, /kit: \/broken failed/)
})
