import assert from 'node:assert/strict'
import { readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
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
  world.configure({})
  assert.equal((await run())[1], false)
  assert.deepEqual(await run(), [false, false], 'none starts once the packages are gone')
})

const noteCache = `import { writeFileSync } from 'node:fs'
import { getCompileCacheDir } from 'node:module'
export const apply = () => writeFileSync('cache-folder', getCompileCacheDir() ?? 'none')`

test("from its second start, a headless DSH uses Node's compile cache", async t => {
  const world = await createWorld(t, { coldCache: true, files: { '$ROOT/note.mjs': noteCache } })
  world.write('$DSH_HOME/cordis.patch.yml', [{ insert: [{ id: 'note', name: world.path('$ROOT/note.mjs') }] }])
  const run = async env => {
    const { code, stdout, stderr } = await world.dsh('hello', { env })
    assert.deepEqual({ code, answer: stdout.trim(), stderr }, { code: 0, answer: 'done', stderr: '' })
    return world.read('cache-folder')
  }

  assert.equal(await run(), 'none')
  const folder = await run()
  assert.ok(folder.startsWith(world.path('$DSH_HOME/pi2dsh/cache/node')), folder)

  await t.test('a damaged cache does not stop it', async () => {
    const files = readdirSync(folder).map(name => join(folder, name))
    assert.ok(files.length > 100, `only ${files.length} modules were cached`)
    for (const [index, file] of files.entries()) {
      if (index % 2) truncateSync(file, 64)
      else writeFileSync(file, 'no bytecode')
    }
    assert.equal(await run(), folder)
  })

  await t.test("Node's own variables win", async () => {
    const chosen = world.path('$ROOT/own-cache')
    assert.ok((await run({ NODE_COMPILE_CACHE: chosen })).startsWith(chosen))
    assert.equal(await run({ NODE_DISABLE_COMPILE_CACHE: '1' }), 'none')
  })

  await t.test('dsh web does not use it', async () => {
    for (const start of ['first', 'second']) {
      rmSync(world.path('cache-folder'))
      const web = await world.web()
      await (await web.session()).prompt('hello')
      await web.stop()
      assert.equal(world.read('cache-folder'), 'none', `at the ${start} start`)
    }
  })
})
