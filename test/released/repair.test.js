// When a log is repaired and when it is not, seen from `dsh --session-id`, which DSH has from 0.2 on.
import assert from 'node:assert/strict'
import { chmodSync, readFileSync, statSync } from 'node:fs'
import { test } from 'node:test'
import { createWorld } from '../rig/index.js'
import { frameOf, removePlugin, storeSession } from './stored.js'

const host = '0.2.1'
const resume = (world, { id }) => world.dsh('Go on', { args: ['--session-id', id] })
const ours = stderr => stderr.split('\n').filter(line => line.startsWith('pi2dsh:'))
const repaired = ({ id, path }, suffix = '.orig') =>
  `pi2dsh: Repaired session ${id}, which DSH refused because of what an earlier @pi2dsh/plugin wrote into it. The original is ${path}${suffix}`

// The single file lacks the worker with which DSH finishes a migration, so it resumes only logs of its own format.
for (const [name, fixture, context] of [
  [host, 'rc.8/hook-message', /Advise me[^]*Advice from the hook[^]*Advised\.[^]*Go on/],
  ['single-file', '0.2.1/early-headless', /Early note[^]*First prompt[^]*First answer[^]*Go on/],
]) {
  test(`on ${name}, a session is repaired once, and then needs no plugin`, async t => {
    const world = await createWorld(t, { host: name })
    const stored = storeSession(world, fixture)
    chmodSync(stored.path, 0o600)
    const first = await resume(world, stored)
    assert.deepEqual([first.code, first.stdout, ours(first.stderr)], [0, 'done\n', [repaired(stored)]])
    assert.match(first.requests[0].text, context)
    assert.deepEqual(readFileSync(`${stored.path}.orig`), stored.bytes)
    assert.equal(statSync(stored.path).mode & 0o777, 0o600)

    const second = await resume(world, stored)
    assert.deepEqual([second.code, ours(second.stderr)], [0, []])
    removePlugin(world)
    assert.match((await resume(world, stored)).requests[0].text, context)
  })
}

test('a log that a crash cut short is repaired, and an earlier original stays', async t => {
  const world = await createWorld(t, { host })
  const encode = ([header, ...rows]) => {
    const torn = frameOf([{ type: 'turn/start', seq: rows.length, time: 1, data: { turn: 2 } }]).subarray(0, -20)
    return { bytes: Buffer.concat([frameOf([header]), frameOf(rows), torn]) }
  }
  const stored = storeSession(world, '0.2.1/early-headless', { encode })
  world.write(`${stored.path}.orig`, 'from an earlier repair')
  const { requests, stderr } = await resume(world, stored)
  assert.deepEqual(ours(stderr), [repaired(stored, '.orig.2')])
  assert.match(requests[0].text, /Early note[^]*First prompt[^]*First answer[^]*Go on/)
  assert.equal(world.read(`${stored.path}.orig`), 'from an earlier repair')
  assert.deepEqual(readFileSync(`${stored.path}.orig.2`), stored.bytes)
})

test('a log that is not compressed is repaired, even while the config of the pi2dsh row is wrong', async t => {
  const world = await createWorld(t, { host })
  const config = { root: world.path('$DSH_HOME/sessions'), compression: 'none' }
  world.configure({ piPackages: 7 }, [{ id: 'session-persistence-jsonl', config }])
  const encode = lines => ({ suffix: '', bytes: Buffer.from(lines.map(line => `${JSON.stringify(line)}\n`).join('')) })
  const stored = storeSession(world, '0.2.1/early-headless', { encode })
  assert.ok(ours((await resume(world, stored)).stderr).includes(repaired(stored)))
  removePlugin(world)
  world.configure(JSON.stringify([{ id: 'session-persistence-jsonl', config }]))
  assert.match((await resume(world, stored)).requests[0].text, /Early note[^]*First prompt/)
})

test('a folder that cannot be written is named, and the log stays as it is', async t => {
  const world = await createWorld(t, { host })
  const stored = storeSession(world, 'rc.8/hook-message')
  // Permissions do not bind root.
  const mount =
    process.getuid() === 0 ? ['bwrap', '--dev-bind', '/', '/', '--ro-bind', stored.folder, stored.folder] : []
  chmodSync(stored.folder, 0o500)
  const command = world.dshCommand('headless', '--session-id', stored.id, 'Go on')
  const { code, stderr } = await world.start([...mount, ...command]).result()
  chmodSync(stored.folder, 0o700)
  assert.equal(code, 1)
  assert.match(
    stderr,
    /needs a repair .* cannot be written \((EROFS|EACCES)\)\. Nothing was changed\. Make that folder/,
  )
  assert.ok(stderr.includes(stored.folder))
  assert.ok(stored.isUntouched())
})

test('in dsh web', async t => {
  const world = await createWorld(t, { host })
  const web = await world.web()
  const replacing = (from, to) => lines => JSON.parse(JSON.stringify(lines).replaceAll(from, to))

  await t.test("a log that is not ours, or has another fault too, keeps its bytes and DSH's error", async () => {
    const unknown = lines => [...lines, { type: 'other/event', seq: lines.at(-1).seq + 1, time: 1, data: {} }]
    const flipped = ([header, ...rows]) => {
      const bytes = Buffer.concat([frameOf([header]), frameOf(rows)])
      bytes[bytes.length - 1] ^= 1
      return { bytes }
    }
    const cases = [
      ['rc.8/hook-message', { edit: replacing('"pi2dsh"', '"other"') }, /unexpected member "customType"/],
      ['0.2.1/early-headless', { edit: replacing('plugin:pi2dsh', 'plugin:other') }, /protected first surface head/],
      ['rc.8/aborted-start', { withSideFile: false }, /surface before first step/],
      ['rc.8/child', { edit: replacing('"pi2dsh"', '"spawn"') }, /unsupported descriptor version 2/],
      ['rc.8/early-compacted', { edit: unknown }, /unexpected member "customType"/],
      ['0.2.1/early-compacted', { edit: lines => lines.toSpliced(2, 1) }, /seq gap/],
      ['0.2.1/aborted-start', { encode: flipped }, /failed validation/],
    ]
    for (const [name, options, refusal] of cases) {
      const stored = storeSession(world, name, options)
      const { parentSession } = stored.header
      await assert.rejects(
        parentSession ? web.api.childHistory(parentSession, stored.id) : web.api.history(stored.id),
        refusal,
      )
      assert.ok(stored.isUntouched(), name)
    }
    assert.doesNotMatch(web.stderr, /repair/i)
  })

  await t.test('a log is left alone while another DSH has its lock', async () => {
    const stored = storeSession(world, '0.2.1/only-message')
    await web.attach(stored.id).prompt('First prompt')
    const { code, stderr } = await resume(world, stored)
    assert.equal(code, 1)
    assert.match(stderr, /needs a repair .* a running DSH is writing to it\. Nothing was changed\. Stop that DSH/)
    assert.deepEqual(stored.originals(), [])
  })
})
