// Only DSH 0.1.0-rc.8 can be installed here. The shapes of later releases are written out from their source.
import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { cwdOf, onAgentStart } from '../src/abi/dsh/compat/agents.ts'
import { eventsOf, isHostContext, pluginMessage } from '../src/abi/dsh/compat/log.ts'
import { inBridgeShape, inHostShape, promptChange, resultIn } from '../src/abi/dsh/compat/shapes.ts'
import { executeNested, listTools } from '../src/abi/dsh/compat/tools.ts'
import { call, createWorld, piExample, repo } from './rig/index.js'

const text = value => [{ type: 'text', text: value }]
const [OLD, NEW] = [{ header: { version: 0 } }, { header: { version: 4 } }]

test('the values that we import from DSH are these', () => {
  const imports = globSync('src/**/*.ts', { cwd: repo }).flatMap(file => {
    const source = readFileSync(join(repo, file), 'utf8')
    const statics = source.matchAll(/^(?:import|export) (?!type\b)[^;']*? from '(@deepseek-ai\/[^']+)'/gm)
    const dynamics = source.matchAll(/(?<!typeof )import\('(@deepseek-ai\/[^']+)'\)/g)
    return [...statics.map(([, name]) => `static ${name}`), ...dynamics.map(([, name]) => name)]
  })
  const names = ['llm', 'mcp-client', 'scope', 'subagent', 'system-prompt'].map(name => `@deepseek-ai/dsh-${name}`)
  assert.deepEqual([...new Set(imports)].sort(), names)
})

test('messages take the shape of the log that they go into', () => {
  const note = pluginMessage(OLD, 'hello')
  assert.equal(inHostShape(OLD, note), note)
  assert.deepEqual(inHostShape(NEW, note), { ...note, source: { kind: 'plugin:pi2dsh' } })
  assert.deepEqual(pluginMessage(NEW, 'hello').source, { kind: 'plugin:pi2dsh' })

  const result = { toolCallId: 'c', content: text('out'), isError: true }
  const source = { kind: 'tool', callId: 'c' }
  const wrapped = { id: 'm', role: 'user', source, content: [{ type: 'tool-result', ...result }] }
  assert.deepEqual(inHostShape(NEW, wrapped), { id: 'm', role: 'tool', source, ...result })
  for (const log of [OLD, NEW]) assert.partialDeepStrictEqual(resultIn(inHostShape(log, wrapped)), result)

  for (const message of [note, wrapped]) assert.deepEqual(inBridgeShape(inHostShape(NEW, message)), message)

  assert.ok(isHostContext({ source: { kind: 'runtime-context' } }))
  assert.deepEqual(eventsOf({ snapshotEvents: () => ['event'] }), ['event'])
})

test('the prompt is changed where the host keeps it', () => {
  const user = { role: 'user', content: text('hi') }
  assert.equal(promptChange({ system: 'a', messages: [user] }, 'a', 'a'), undefined)
  assert.deepEqual(promptChange({ system: 'persona', messages: [user] }, 'a', 'a'), { system: 'a' })
  const messages = [{ role: 'system', content: text('a') }, user, { role: 'system', content: text('update') }]
  assert.equal(promptChange({ messages }, 'a', 'a'), undefined)
  assert.deepEqual(promptChange({ messages }, 'b', 'a'), { messages: [{ role: 'system', content: text('b') }, user] })
})

test('a registry that runs batches is asked in its own terms', async () => {
  const schema = { name: 'bash', description: 'Runs', parameters: {} }
  const tools = {
    getAll: () => [{ ...schema, execute() {} }],
    execute: async batch => ({ results: [{ result: batch }] }),
  }
  assert.deepEqual(listTools(tools, {}), [schema])
  const caller = { agent: 'agent', toolSet: 'admitted', token: Symbol() }
  const { calls, agent, toolSet } = await executeNested(tools, caller, {
    callId: 'c',
    name: 'bash',
    arguments: { command: 'ls' },
  })
  assert.deepEqual([agent, toolSet], ['agent', 'admitted'])
  assert.deepEqual(calls, [{ type: 'tool-call', id: 'c', name: 'bash', arguments: '{"command":"ls"}' }])
})

test('an agent whose creation is awaited is prepared in it', async () => {
  const listeners = {}
  const prepared = []
  const directories = { get: () => '/moved' }
  const ctx = { on: (name, listener) => (listeners[name] = listener), get: () => directories }
  onAgentStart(ctx, (_, source) => new Promise(resolve => setImmediate(() => resolve(prepared.push(source)))))
  const agent = { session: { header: { cwd: '/first' } }, runMaintenance: () => assert.fail('busy') }
  await listeners['agent/created']({ agent })
  assert.equal(await listeners['agent/created']({ agent, source: 'resume' }), undefined)
  assert.deepEqual(prepared, ['resume'])
  assert.equal(cwdOf(ctx, agent), '/moved')
})

test('a host without some services turns off what needs them, and the rest works', async t => {
  const off = ['skill', 'skill-filesystem', 'skill-badge', 'tool-skill', 'session-title', 'session-title-llm']
  const world = await createWorld(t, {
    packages: [piExample('hello.ts'), piExample('dynamic-resources')],
    extensions: { 'namer.js': pi => pi.on('agent_start', () => pi.setSessionName('named')) },
    rows: off.map(id => ({ id, disabled: true })),
    script: [call('hello', { name: 'Ada' }), 'done'],
  })
  const { stdout, stderr, requests } = await world.dsh('greet')
  assert.deepEqual([stdout, requests[1].toolResults], ['done\n', ['Hello, Ada!']])
  assert.match(
    stderr,
    /^pi2dsh: this DSH profile has no skill service.*\npi2dsh: this DSH profile has no session titles.*\n$/,
  )
})

test('a host without a seam that every package needs says so, and boots', async t => {
  const world = await createWorld(t, {
    packages: [piExample('hello.ts')],
    files: {
      '$ROOT/older.mjs':
        "export const inject = ['tools']\nexport function apply(ctx) { ctx.tools.restrict = undefined; ctx.provide('older', {}) }",
    },
  })
  world.configure(world.config, [
    { insert: [{ id: 'older', name: world.path('$ROOT/older.mjs') }] },
    { id: 'pi2dsh', inject: ['older'] },
  ])
  const { code, stdout, stderr } = await world.dsh('greet')
  assert.deepEqual([code, stdout], [0, 'done\n'])
  assert.match(stderr, /^pi2dsh: this DSH has no tools.restrict, so no Pi package runs, guards included\..*\n$/)
})
