import assert from 'node:assert/strict'
import { rmSync } from 'node:fs'
import { test } from 'node:test'
import { createWorld } from '../rig/index.js'

const countStarts = `if (process.argv[1]?.endsWith('extension-process.js')) require('node:fs').appendFileSync('starts', '.')`

/** Node loads this one itself, so an early process links it ahead. */
const countRuns = `import { appendFileSync } from 'node:fs'
appendFileSync('seen', String(process.env.LATE))`

/** A DSH plugin that sets a variable as it starts, once any early process has got far enough to be counted. */
const setVariable = `import { existsSync } from 'node:fs'
export function apply() {
  if (!process.env.SET_LATE) return
  while (!existsSync('starts')) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20)
  process.env.LATE = 'set'
}`

test('the extension process starts while DSH boots, once a profile is known to have packages', async t => {
  const world = await createWorld(t, {
    files: { '$ROOT/count.cjs': countStarts, '$ROOT/late.mjs': setVariable, '$ROOT/extensions/native.mjs': countRuns },
    extensions: {
      'see.js': "import './native.mjs'; export default () => {}",
    },
  })
  world.write('$DSH_HOME/cordis.patch.yml', [{ insert: [{ id: 'late', name: world.path('$ROOT/late.mjs') }] }])
  const run = async env => {
    for (const file of ['starts', 'seen']) rmSync(world.path(file), { force: true })
    const { code, stderr } = await world.dsh('hello', {
      env: { ...env, NODE_OPTIONS: `--require ${world.path('$ROOT/count.cjs')}` },
    })
    assert.deepEqual({ code, stderr }, { code: 0, stderr: '' })
    return ['starts', 'seen'].map(file => world.exists(file) && world.read(file))
  }

  assert.deepEqual(await run(), ['.', 'undefined'])
  assert.deepEqual(await run(), ['.', 'undefined'], 'the early process is the one that runs the packages')
  assert.deepEqual(await run({ SET_LATE: '1' }), ['..', 'set'], 'it is replaced when the environment has changed')
  world.configure(world.config, [{ id: 'pi2dsh', disabled: true }])
  assert.deepEqual(await run(), [false, false], 'none starts while the row is off')
  world.configure({})
  assert.deepEqual(await run(), [false, false], 'none starts once the packages are gone')
})
