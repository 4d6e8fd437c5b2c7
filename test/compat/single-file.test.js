// DSH's single executable is not Node, so the plugin has to find one.
import assert from 'node:assert/strict'
import { chmodSync, globSync, writeFileSync } from 'node:fs'
import { delimiter, dirname } from 'node:path'
import { test } from 'node:test'
import { startRegistry } from '../packages/registry.js'
import { call, calls, createWorld, piExample } from '../rig/index.js'

const host = 'single-file'

/** A folder whose `node` says that it is version 20. */
function oldNode(world) {
  const claim = "Object.defineProperty(process.versions, 'node', { value: '20.11.0' })"
  const preload = world.write('$ROOT/old/claim.cjs', claim)
  const node = world.write('$ROOT/old/node', `#!/bin/sh\nexec '${process.execPath}' --require '${preload}' "$@"\n`)
  chmodSync(node, 0o755)
  return dirname(node)
}

const childPi = pi =>
  pi.registerTool({
    name: 'child',
    label: 'child',
    description: 'Asks a child pi',
    parameters: { type: 'object', properties: {} },
    async execute() {
      const { stdout, stderr } = await pi.exec('pi', ['--print', '--no-session', 'a task for the child'])
      return { content: [{ type: 'text', text: stdout + stderr }] }
    },
  })

const noteStart = `if (process.argv[1]?.endsWith('extension-process.js'))
  require('node:fs').appendFileSync('starts', process.argv[2] ? 'early' : 'late')`

test('packages, installs and a child pi run on the first Node that is new enough', async t => {
  const registry = await startRegistry(t)
  const tool = `import { readFileSync } from 'node:fs'
export default pi => pi.registerTool({
  name: 'built', label: 'built', description: 'Says which Node built it', parameters: { type: 'object', properties: {} },
  execute: async () => ({ content: [{ type: 'text', text: readFileSync(new URL('../by', import.meta.url), 'utf8') }] }),
})`
  const scripts = { install: 'node -p process.versions.node > by' }
  registry.publish('built', '1.0.0', { 'extensions/built.js': tool }, { scripts })
  const world = await createWorld(t, {
    host,
    packages: [piExample('hello.ts'), { source: 'npm:built', allowScripts: true }],
    extensions: { 'child.js': childPi },
  })
  Object.assign(world.env, registry.env(world.root), { PATH: oldNode(world) + delimiter + world.env.PATH })

  const script = [calls(call('hello', { name: 'Ada' }), call('built'), call('child')), 'from the child', 'done']
  const first = await world.dsh('go', { script })
  assert.deepEqual([first.code, first.stdout], [0, 'done\n'], first.stderr)
  assert.deepEqual(
    first.requests.at(-1).toolResults.map(text => text.trim()),
    ['Hello, Ada!', process.versions.node, 'from the child'],
  )

  await t.test('the next start is silent, and has the head start', async () => {
    const env = { NODE_OPTIONS: `--require ${world.write('$ROOT/note.cjs', noteStart)}` }
    const { stderr, requests } = await world.dsh('go', { env, script: [call('hello', { name: 'Bo' }), 'done'] })
    assert.deepEqual([stderr, requests[1].toolResults, world.read('starts')], ['', ['Hello, Bo!'], 'early'])
  })
})

test('without a usable Node, one message says what to do, and known guards deny', async t => {
  const world = await createWorld(t, { host, packages: [piExample('protected-paths.ts')] })
  const nothing = world.path('$ROOT/nothing')
  const run = async (PATH, config = {}) => {
    world.configure({ ...world.config, ...config })
    const script = [call('write', { file_path: '.env', content: 'x' }), 'done']
    const { requests, ...result } = await world.dsh('go', { env: { PATH }, script })
    assert.equal(world.exists('.env'), false)
    return { ...result, told: requests[1]?.toolResults[0] }
  }
  const denied = async (pattern, ...args) => {
    const { code, stderr, told } = await run(...args)
    assert.deepEqual([code, stderr.trimEnd().split('\n').length], [0, 1], stderr)
    assert.match(stderr, pattern)
    assert.match(told, /checks tool calls is not running: /)
  }

  await t.test('nodePath is enough', async () => {
    const { stderr, told } = await run(nothing, { nodePath: ` ${dirname(process.execPath)} ` })
    assert.equal(stderr, '')
    assert.match(told, /is protected/)
  })
  await t.test('none', () =>
    denied(/need Node\.js 22\.19\.0 or newer, and there is no node on PATH\. Install /, nothing),
  )
  await t.test('an old one', () => denied(/old\/node is Node\.js 20\.11\.0\. Install /, oldNode(world)))
  await t.test('a wrong nodePath', () =>
    denied(/nodePath names .*home\/node, which does not exist/, world.env.PATH, { nodePath: '~/node' }),
  )
  await t.test('a damaged record of the guards', async () => {
    writeFileSync(globSync(world.path('$DSH_HOME/pi2dsh/guards/*.json'))[0], '{')
    await denied(/no node on PATH/, nothing)
  })
  await t.test('strict', async () => {
    const { code, stderr, told } = await run(nothing, { strict: true })
    assert.deepEqual([code, told], [1, undefined])
    assert.match(stderr, /`strict` is set[^]*there is no node on PATH/)
  })
})

const SDK_RUN = `import json
from deepseek_harness import DeepSeekHarness
with DeepSeekHarness(initialize_timeout_seconds=120) as harness:
    result = harness.run("go")
print(json.dumps([result.finish_reason, [event for event in result.events if event["type"] == "turn/end"]]))`

test("a mistake in the config is the error in the SDK's result", async t => {
  const world = await createWorld(t, { host, config: { piPackage: [] } })
  const env = { PYTHONPATH: world.host.wheel.python, PYTHONDONTWRITEBYTECODE: '1' }
  const { code, stdout, stderr } = await world.start(['python3', '-c', SDK_RUN], { env }).result()
  assert.equal(code, 0, stderr)
  const [finish, [end]] = JSON.parse(stdout)
  assert.deepEqual([finish, world.model.requests.length], ['error', 0])
  assert.match(end.data.reason.error.message, /unknown or repeated key "piPackage"/)
})
