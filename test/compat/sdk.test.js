// The `sdk` profile of the single-file DSH, driven by DSH's own Python SDK.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { ACME, AUTH, hostRoutes, worldWithVendors } from '../models/steps.js'
import { call, piExample } from '../rig/index.js'

const RUN = join(import.meta.dirname, 'sdk-run.py')

function asker(pi) {
  console.log('printed while loading')
  pi.registerTool({
    name: 'ask',
    description: 'Asks the user',
    parameters: { type: 'object', properties: {} },
    async execute(_id, _args, _signal, _onUpdate, ctx) {
      process.stdout.write('printed with no line break')
      const seen = [ctx.hasUI, await ctx.ui.confirm('Go on?', 'Really?'), pi.getThinkingLevel()]
      return { content: [{ type: 'text', text: JSON.stringify(seen) }], details: {} }
    },
  })
}

test("through DSH's Python SDK", async t => {
  const { world, vendors, accounts } = await worldWithVendors(t, { host: 'single-file' })

  /** Resolves to the answer, once all that DSH printed has proved to be the protocol's. */
  async function run(options) {
    const env = { PYTHONPATH: world.host.wheel.python, PYTHONDONTWRITEBYTECODE: '1' }
    const python = await world.start(['python3', RUN, JSON.stringify(options), 'Hello'], { env }).result()
    assert.equal(python.code, 0, python.stderr)
    const { answer, stdout, stderr } = JSON.parse(python.stdout)
    assert.deepEqual([...new Set(stdout.map(line => JSON.parse(line).jsonrpc))], ['2.0'])
    assert.deepEqual(stderr, [])
    return answer
  }

  await t.test("a provider in Pi's models.json answers on the first run", async () => {
    const local = { baseUrl: `${vendors.url}/local`, api: 'openai-completions', apiKey: 'local-key' }
    world.write('$AGENT/models.json', { providers: { local: { ...local, models: [{ id: 'small' }] } } })
    vendors.apiKeys.push('local-key')
    assert.equal(await run({ provider: 'local', model: 'small' }), 'local answers')
  })

  await t.test('DSH starts and answers with the pi2dsh row off', async () => {
    world.configure({}, [{ id: 'pi2dsh', disabled: true }])
    assert.equal(await run({}), 'done')
  })

  await t.test("a login's reference resolves", async () => {
    world.write(AUTH, { 'kimi-coding': accounts.credential('kimi-coding') })
    world.configure({}, [hostRoutes(vendors, { kimi: ['kimi-coding', 'PI2DSH_OAUTH_KIMI_CODING'] })])
    assert.equal(await run({ provider: 'kimi', model: 'theirs' }), 'kimi-coding answers')
  })

  await t.test("a package's provider answers on the first run", async () => {
    world.configure({ piPackages: [ACME] })
    assert.equal(await run({ provider: 'echo', model: 'echo' }), 'echo: Hello')
  })

  await t.test("a package's tool answers, with no UI and with the caller's effort", async () => {
    world.configure({ piPackages: [world.write('$ROOT/asker.js', asker)] })
    world.model.script([call('ask'), 'asked'])
    assert.equal(await run({ reasoning_effort: 'max' }), 'asked')
    assert.deepEqual(world.model.requests.at(-1).toolResults, ['[false,false,"max"]'])
  })

  await t.test('in sdk-minimal, which has no command service, tools answer and guards hold', async () => {
    // It refuses a folder that holds the compressed logs of other profiles.
    rmSync(world.path('$DSH_HOME/sessions'), { recursive: true })
    const piPackages = ['hello.ts', 'permission-gate.ts', 'commands.ts'].map(piExample)
    world.configure(JSON.stringify([{ id: 'pi2dsh', config: { piPackages } }]))
    world.write('keep/a', 'a')
    world.model.script([call('hello', { name: 'Ada' }), call('bash', { command: 'rm -rf keep' }), 'done'])
    assert.equal(await run({ profile: 'sdk-minimal' }), 'done')
    const [greeting, refusal] = world.model.requests.at(-1).toolResults
    assert.equal(greeting, 'Hello, Ada!')
    assert.match(refusal, /Dangerous command blocked/)
    assert.equal(world.exists('keep/a'), true)
  })
})
