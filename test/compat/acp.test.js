// DSH's profile for editors, driven as an editor drives it.
import assert from 'node:assert/strict'
import { createInterface } from 'node:readline'
import { test } from 'node:test'
import { takeCallbackPorts, worldWithVendors } from '../models/steps.js'
import { call, piExample, until } from '../rig/index.js'

const noisy = pi => {
  console.log('this is no JSON')
  pi.registerCommand('facts', {
    description: 'Facts',
    handler: (_, { ui, hasUI }) => ui.notify(`hasUI is **${hasUI}**`),
  })
  pi.registerCommand('anew', { description: 'Anew', handler: (_, ctx) => ctx.newSession() })
}

async function connect(world) {
  const program = world.startDsh('acp', [], { stdin: 'pipe' })
  const lines = []
  createInterface({ input: program.child.stdout }).on('line', line => lines.push(line))
  const received = () => lines.map(line => JSON.parse(line))
  let last = 0
  async function request(method, params) {
    const id = ++last
    program.child.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id, method, params })}\n`)
    const { result, error } = await until(
      () => received().find(each => each.id === id && !each.method),
      `the answer to ${method}`,
    )
    return error ?? result
  }
  await request('initialize', { protocolVersion: 1, clientCapabilities: {} })
  const { sessionId } = await request('session/new', { cwd: world.cwd, mcpServers: [] })
  const updates = kind =>
    received().flatMap(({ params }) => (params?.update?.sessionUpdate === kind ? params.update : []))
  const said = () =>
    updates('agent_message_chunk')
      .map(({ content }) => content.text)
      .join('')
  async function prompt(text) {
    const before = said().length
    const { message = '' } = await request('session/prompt', { sessionId, prompt: [{ type: 'text', text }] })
    return said().slice(before) + message
  }
  return { request, sessionId, updates, said, prompt }
}

test('in an editor, over ACP', async t => {
  const { world, accounts } = await worldWithVendors(t, () => ({
    host: 'acp',
    packages: [piExample('hello.ts'), piExample('permission-gate.ts')],
    extensions: { 'noisy.ts': noisy, 'broken.ts': 'throw new Error("not today")' },
    files: { 'keep/a': '' },
  }))
  const editor = await connect(world)

  await t.test('tools and guards work, and a problem is told once', async () => {
    world.model.script([
      call('hello', { name: 'Ada' }),
      call('bash', { command: 'rm -rf keep', description: 'Remove' }),
    ])
    assert.match(await editor.prompt('go'), /not today[^]*done$/)
    const [greeting, denial] = world.model.requests.at(-1).toolResults
    assert.deepEqual([greeting, world.exists('keep/a')], ['Hello, Ada!', true])
    assert.match(denial, /no UI/)
    assert.equal(await editor.prompt('again'), 'done')
  })

  await t.test('commands are listed and run, and their output stays text', async () => {
    const names = editor
      .updates('available_commands_update')
      .at(-1)
      .availableCommands.map(({ name }) => name)
    assert.deepEqual(
      ['facts', 'pi', 'login'].filter(name => !names.includes(name)),
      [],
    )
    const requests = world.model.requests.length
    assert.equal(await editor.prompt('/facts'), '\n```\nhasUI is **false**\n```\n')
    assert.match(await editor.prompt('/pi'), /tools: hello/)
    assert.match(await editor.prompt('/anew'), /cannot follow a package to another session/)
    assert.equal(world.model.requests.length, requests)
  })

  await t.test('/login shows its link, and the subscription answers', async t => {
    await takeCallbackPorts(t)
    const login = editor.prompt('/login openai-codex')
    const [link] = await until(() => /https:\/\/\S+authorize\S+/.exec(editor.said()), 'the link')
    await fetch(await accounts.approveLink(link))
    assert.match(await login, /Signed in/)
    const { configOptions } = await until(() =>
      editor.updates('config_option_update').findLast(update => JSON.stringify(update).includes('openai-codex')),
    )
    const { value } = configOptions[0].options
      .flatMap(group => group.options ?? group)
      .find(option => option.value.includes('openai-codex'))
    await editor.request('session/set_config_option', {
      sessionId: editor.sessionId,
      configId: configOptions[0].id,
      value,
    })
    assert.match(await editor.prompt('who'), /openai-codex answers/)
  })
})
