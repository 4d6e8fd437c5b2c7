import assert from 'node:assert/strict'
import { readdirSync, rmSync } from 'node:fs'
import { test } from 'node:test'
import { createWorld, until } from '../rig/index.js'
import { startGitServer } from './git-server.js'
import { startRegistry } from './registry.js'

const lockOf = (profile = 'headless') => `$DSH_HOME/profiles/${profile}/pi2dsh-lock.json`
const pins = (world, profile) => JSON.parse(world.read(lockOf(profile))).packages
const stored = world => readdirSync(world.path('$DSH_HOME/pi2dsh/store')).map(name => name.slice(0, -17))

/** A package whose tool has `expression` as its description, so that one request shows what every package runs. */
const versioned = (name, expression, imports = '') => ({
  'extensions/say.js': `${imports}
    export default pi => pi.registerTool({ name: '${name}', description: ${expression}, parameters: { type: 'object' } })`,
})

/** What the tools `names` say of their versions in the first request of a headless turn. */
async function running(world, ...names) {
  const { code, stderr, requests } = await world.dsh('hello')
  assert.equal(code, 0, stderr)
  const versions = names.map(name => requests[0].tool(name)?.description)
  return { versions, stderr: stderr.replace(/^pi2dsh: (?:still )?installing .*\n/gm, '') }
}

async function worldWith(t, registry, packages) {
  const world = await createWorld(t, { packages })
  Object.assign(world.env, registry.env(world.root))
  return world
}

test('the lock gives the same code on another machine, until an update or an edit moves it', async t => {
  const registry = await startRegistry(t)
  const git = await startGitServer(t)
  const repository = git.repository('acme/repo')
  const publish = version => {
    registry.publish('words', version, { 'index.js': `module.exports = '${version}'` })
    const files = versioned('tools', `'${version} with ' + words`, `import words from 'words'`)
    return registry.publish('tools', version, files, { dependencies: { words: '^1' } })
  }
  const integrity = publish('1.0.0')
  const first = repository.commit(versioned('repo', `'first'`), 'v1')
  const entries = ['tools', `git:${repository.url}@v1`]
  const world = await worldWith(t, registry, entries)
  const original = { versions: ['1.0.0 with 1.0.0', 'first'], stderr: '' }

  await t.test('two starts at once install each package once', async () => {
    const runs = await Promise.all([running(world, 'tools', 'repo'), running(world, 'tools', 'repo')])
    assert.deepEqual(runs, [original, original])
    assert.equal(registry.requests.filter(path => path === '/tools').length, 1)
    assert.equal(pins(world)['npm:tools'].integrity, integrity)
    assert.equal(pins(world)['git:127.0.0.1/acme/repo'].commit, first)
  })

  publish('1.1.0')
  const second = repository.commit(versioned('repo', `'second'`), 'v1')
  repository.commit(versioned('repo', `'third'`), 'v2')

  await t.test('a machine with only the lock ignores new versions and a moved tag', async t => {
    const other = await worldWith(t, registry, entries)
    other.write(lockOf(), world.read(lockOf()))
    assert.deepEqual(await running(other, 'tools', 'repo'), original)
    assert.equal(other.read(lockOf()), world.read(lockOf()))
  })

  await t.test('/pi update says from what to what, and the next start needs no network', async () => {
    const { stdout } = await world.dsh('/pi update')
    assert.equal(
      stdout.trim(),
      `tools: 1.0.0 -> 1.1.0. Dependencies: words 1.0.0 -> 1.1.0.\nrepo: ${first.slice(0, 12)} -> ${second.slice(0, 12)}.`,
    )
    const before = registry.requests.length + git.requests.length
    assert.deepEqual(await running(world, 'tools', 'repo'), { versions: ['1.1.0 with 1.1.0', 'second'], stderr: '' })
    assert.equal(registry.requests.length + git.requests.length, before)
  })

  await t.test('a version or ref changed in the YAML takes effect, beside local entries', async () => {
    const source = name => versioned(name, `'local'`)['extensions/say.js']
    world.write('~/home.js', source('home'))
    for (const name of ['kept', 'dropped'])
      world.write(`$DSH_HOME/profiles/headless/kit/extensions/${name}.js`, source(name))
    const local = ['~/home.js', { source: './kit', extensions: ['!dropped.js'] }]
    world.configure({ piPackages: [' NPM:tools@1.0.0', `${repository.url}@v2`, ...local] })
    assert.deepEqual(await running(world, 'tools', 'repo', 'home', 'kept', 'dropped'), {
      versions: ['1.0.0 with 1.1.0', 'third', 'local', 'local', undefined],
      stderr: '',
    })
  })

  await t.test('a download that differs from the lock is refused', async () => {
    registry.publish('tools', '1.0.0', versioned('tools', `'swapped'`), { dependencies: { words: '^1' } })
    for (const path of ['$DSH_HOME/pi2dsh/store', '$ROOT/npm-cache']) rmSync(world.path(path), { recursive: true })
    const before = world.read(lockOf())
    const { versions, stderr } = await running(world, 'tools', 'repo')
    assert.deepEqual(versions, [undefined, 'third'])
    assert.match(
      stderr,
      /^pi2dsh: piPackages\[0\] "NPM:tools@1\.0\.0".*does not have the integrity that was recorded.*\n$/,
    )
    assert.equal(world.read(lockOf()), before)
  })

  await t.test('pins outlast their entries, and /pi remove empties the store', async () => {
    world.configure({ piPackages: [] })
    await running(world)
    const pinned = Object.keys(JSON.parse(world.read(lockOf())).packages)
    assert.equal(pinned.length, 2)
    for (const id of pinned) assert.equal((await world.dsh(`/pi remove ${id}`)).code, 0)
    await running(world)
    assert.deepEqual([world.exists(lockOf()), stored(world)], [false, []])
  })
})

test('the previous version keeps working after a kill in mid-install, and when the new one does not load', async t => {
  const registry = await startRegistry(t)
  registry.publish('tools', '1.0.0', versioned('tools', `'1.0.0'`))
  registry.publish('tools', '2.0.0', { 'extensions/say.js': `throw new Error('broken release')` })
  const world = await worldWith(t, registry, ['tools@1.0.0'])
  await running(world)
  const before = world.read(lockOf())

  world.configure({ piPackages: ['tools@2.0.0'] })
  registry.beforeArchive = () => new Promise(() => {})
  const doomed = world.startDsh('headless', ['hello'])
  await until(() => registry.requests.includes('/tools/-/tools-2.0.0.tgz'))
  await until(() => doomed.stderr === 'pi2dsh: installing npm:tools@2.0.0\n', 'a line of progress')
  // The staging folder is named after the process that installs.
  const [installer] = readdirSync(world.path('$DSH_HOME/pi2dsh/staging')).map(name => Number.parseInt(name))
  process.kill(installer, 'SIGKILL')
  doomed.destroy()
  assert.equal(world.read(lockOf()), before)
  assert.deepEqual(stored(world), ['tools'])

  registry.beforeArchive = async () => {}
  const rolledBack = await running(world, 'tools')
  assert.deepEqual(rolledBack.versions, ['1.0.0'])
  assert.match(rolledBack.stderr, /broken release/)
  assert.match(rolledBack.stderr, /tools.* 2\.0\.0 did not load, so the previous version, 1\.0\.0, is in use/)
  assert.equal(world.read(lockOf()), before)
  assert.deepEqual(readdirSync(world.path('$DSH_HOME/pi2dsh/staging')), [])

  registry.close()
  const later = await running(world, 'tools')
  assert.deepEqual(later.versions, ['1.0.0'])
  assert.match(later.stderr, /^pi2dsh: tools.* 2\.0\.0 did not load.*The cause: broken release\n$/)
  assert.deepEqual(stored(world), ['tools'])
})

test('in web, the subcommands work and a running session keeps its files', async t => {
  const registry = await startRegistry(t)
  registry.publishSayer('tools', '1.0.0', { scripts: { postinstall: 'exit 1' } })
  const world = await worldWith(t, registry, ['tools', './missing.ts'])
  const web = await world.web()
  const session = await web.session()
  await web.until(() => session.command('/pi'))
  const say = async line => (await session.command(line))?.text

  assert.equal(await say('/tools'), 'tools 1.0.0')
  const status = await say('/pi')
  assert.match(status, /install scripts were skipped for tools; .*allowScripts: true/)
  for (const text of [status, web.stderr]) {
    assert.equal(text.match(/piPackages\[1\] "\.\/missing\.ts".* was not found/g).length, 1)
  }
  assert.match(await say('/pi inspect tools'), /^tools 1\.0\.0\nVerdict: should load\n.*as this profile pins it/)
  assert.match(await say('/pi snapshot tools frozen'), /^Wrote tools 1\.0\.0 to /)
  assert.ok(world.exists('frozen/package/extensions/say.js'))
  const refusal = await session.command('/pi snapshot tools frozen')
  assert.equal(refusal.kind, 'error')
  assert.match(refusal.text, /frozen is not empty/)

  registry.publishSayer('tools', '1.1.0')
  assert.match(await say('/pi update tools'), /^tools: 1\.0\.0 -> 1\.1\.0\./)
  assert.equal(await say('/tools'), 'tools 1.1.0')

  registry.publish('tools', '1.2.0', { 'extensions/say.js': 'process.exit(3)' })
  assert.match(await say('/pi update tools'), /^tools: 1\.1\.0 -> 1\.2\.0\./)
  assert.equal((await session.command('/tools'))?.text, 'tools 1.1.0')
  assert.match(await say('/pi'), /1\.2\.0 did not load, so the previous version, 1\.1\.0, is in use/)
  assert.equal(pins(world, 'web')['npm:tools'].version, '1.1.0')

  // Another process finds that no profile lists the package, while this session still runs it.
  const claims = world.path('$DSH_HOME/pi2dsh/claims')
  for (const name of readdirSync(claims)) if (name.startsWith('lock-')) rmSync(`${claims}/${name}`)
  world.write('$DSH_HOME/profiles/headless/cordis.patch.yml', [
    { id: 'pi2dsh', config: { piPackages: ['absent', world.path('frozen')] } },
  ])
  const { stdout, stderr } = await world.dsh('/tools')
  assert.equal(stdout.trim(), 'tools 1.0.0')
  assert.equal(stderr.match(/piPackages\[0\] "absent" could not be installed: .*check the name/g).length, 1)
  assert.deepEqual(stored(world), ['tools'])
})
