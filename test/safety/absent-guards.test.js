// A guard that worked at the last start and does not load now, wherever it is listed.
import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { test } from 'node:test'
import { call, createWorld } from '../rig/index.js'

const guard = pi => pi.on('tool_call', () => undefined)

const LISTS = {
  piPackages: source => ({ config: { piPackages: source ? [source] : [] } }),
  "Pi's settings": source => ({ config: { importPiSettings: true }, file: '$AGENT/settings.json', source }),
  "the project's settings": source => ({ config: { trustProject: true }, file: '.pi/settings.json', source }),
}

for (const [name, listing] of Object.entries(LISTS)) {
  test(`a guard in ${name}`, async t => {
    const world = await createWorld(t)
    const path = world.write('$ROOT/guard.js', guard)
    const run = async (source, more) => {
      const { config, file } = listing(source)
      if (file) world.write(file, { packages: source ? [source] : [] })
      world.configure({ ...config, ...more })
      rmSync(world.path('out'), { force: true })
      const result = await world.dsh('go', { script: [call('write', { file_path: 'out', content: 'x' }), 'done'] })
      return { ...result, wrote: world.exists('out'), told: result.requests.at(-1)?.toolResults[0] }
    }
    assert.equal((await run(path)).wrote, true)

    const faults = { 'fails at import': () => world.write(path, 'import "gone"'), 'is gone': () => rmSync(path) }
    for (const [fault, cause] of Object.entries(faults)) {
      await t.test(`denies when it ${fault}`, async () => {
        cause()
        const { wrote, told } = await run(path)
        assert.equal(wrote, false)
        assert.match(told, /not running: guard\..*remove it from piPackages or from the settings\.json/)
      })
    }
    await t.test('stops the run under strict', async () => {
      const { code, requests, stderr } = await run(path, { strict: true })
      assert.deepEqual([code, requests.length], [1, 0])
      assert.match(stderr, /`strict` is set and a package did not load\.\n.*guard\.js" was not found/)
    })
    await t.test('denies no more once it is off the list', async () => assert.equal((await run()).wrote, true))
  })
}
