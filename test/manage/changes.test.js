import assert from 'node:assert/strict'
import { test } from 'node:test'
import { parse } from 'yaml'
import { startGitServer } from '../packages/git-server.js'
import { sayer, startRegistry } from '../packages/registry.js'
import { call, createWorld, until } from '../rig/index.js'

const yamlOf = profile => `$DSH_HOME/profiles/${profile}/cordis.patch.yml`
const listed = (world, profile) => parse(world.read(yamlOf(profile)))[0].config.piPackages

const MINE = `# Mine.
- id: pi2dsh
  config:
    piPackages: # in order
      - alpha # the first

# Not needed.
- { id: llm-pi-ai, disabled: true }
`

async function setUp(t, options) {
  const registry = await startRegistry(t)
  for (const name of ['alpha', 'beta', 'gamma'])
    registry.publishSayer(name, '1.0.0', { keywords: ['pi-package'], description: `Says ${name}` })
  const world = await createWorld(t, { yaml: MINE, ...options })
  Object.assign(world.env, registry.env(world.root))
  return { registry, world }
}

test('in web, a change is live when its command returns, and the rest of the file stays', async t => {
  const { world } = await setUp(t)
  const web = await world.web()
  const session = await web.session()
  const run = async line => {
    const { kind, text } = await session.command(line)
    assert.equal(kind, 'success', text)
    return text
  }
  const has = async name => (await session.commands()).some(command => command.name === name)
  await web.until(() => has('alpha'))

  assert.equal(await run('/pi add beta'), 'Added beta 1.0.0\n  commands: /beta')
  assert.ok(await has('beta'))
  assert.equal(world.read(yamlOf('web')), MINE.replace('first\n', 'first\n      - beta\n'))
  assert.match(await run('/pi add  "beta" '), /^Listed already: beta/)

  await run('/pi disable BETA')
  assert.ok(!(await has('beta')))
  assert.match(await run('/pi'), /beta \(disabled\)/)
  await run('/pi enable beta')
  assert.ok(await has('beta'))
  await run('/pi remove beta')
  assert.ok(!(await has('beta')))
  assert.equal(world.read(yamlOf('web')), MINE)
  assert.deepEqual(Object.keys(JSON.parse(world.read('$DSH_HOME/profiles/web/pi2dsh-lock.json')).packages), [
    'npm:alpha',
  ])

  await t.test('what cannot be had leaves the file untouched', async () => {
    const broken = world.write('$ROOT/broken.ts', 'export default function (pi) {\n  const = 1\n}\n')
    for (const [source, cause] of [
      ['absent', /absent/],
      [broken, /broken\.ts:2/],
      ['', /Usage: \/pi add <source>/],
    ]) {
      const { kind, text } = await session.command(`/pi add ${source}`)
      assert.equal(kind, 'error')
      assert.match(text, cause)
    }
    assert.match((await session.command('/pi remove absent')).text, /listed are alpha/)
    assert.equal(world.read(yamlOf('web')), MINE)
  })

  await t.test('two at once both count', async () => {
    const other = await web.session({ cwd: '$ROOT' })
    const results = await Promise.all([session.command('/pi add beta'), other.command('/pi add gamma')])
    assert.deepEqual(
      results.map(({ kind }) => kind),
      ['success', 'success'],
    )
    assert.deepEqual(listed(world, 'web').toSorted(), ['alpha', 'beta', 'gamma'])
  })

  await t.test('the model has no way to them', async () => {
    const before = world.read(yamlOf('web'))
    world.model.script([call('pi', { line: 'remove beta' }), '/pi remove beta'])
    const { requests } = await session.prompt('go')
    assert.ok(!requests[0].toolNames.some(name => /^pi\b|command/.test(name)))
    assert.equal(world.read(yamlOf('web')), before)
  })

  await t.test('an edit that DSH cannot read is named with its line', async () => {
    world.configure(MINE.replace('alpha', '@scope/name'))
    assert.match((await session.command('/pi')).text, /error: .*cordis\.patch\.yml.*line 5.*quot/is)
    assert.match((await session.command('/pi add beta')).text, /cordis\.patch\.yml is left as it is: line 5/)
  })
})

test('in headless, two at once and one that is killed leave a valid file', async t => {
  const { world, registry } = await setUp(t)
  registry.publishSayer('slow', '1.0.0')
  const held = Promise.withResolvers()
  registry.beforeArchive = path => path.includes('slow') && held.promise
  const killed = world.startDsh('headless', ['/pi add slow'])
  await until(() => registry.requests.some(path => path.includes('slow-1.0.0')))
  killed.destroy()
  await killed.closed
  held.resolve()
  assert.equal(world.read(yamlOf('headless')), MINE)

  const results = await Promise.all(['beta', 'gamma'].map(name => world.dsh(`/pi add ${name}`)))
  for (const { code, stderr } of results) assert.equal(code, 0, stderr)
  assert.deepEqual(listed(world, 'headless').toSorted(), ['alpha', 'beta', 'gamma'])
  assert.match((await world.dsh('/gamma')).stdout, /gamma 1\.0\.0/)
})

test("/pi search asks the user's registry for Pi's keyword, and gives our grade", async t => {
  const { world, registry } = await setUp(t)
  registry.publishSayer('pi-simplify', '9.0.0', { keywords: ['pi-package'], description: 'Says less' })
  registry.publishSayer('not-for-pi', '1.0.0', { description: 'Says less' })
  const { stdout, code } = await world.dsh('/pi search less')
  assert.equal(code, 0)
  assert.match(stdout, /^pi-simplify 9\.0\.0 \(tested at [\d.]+: feature verified\)\n {2}Says less\n\n/)
})

test('a package that needs its scripts says so, by the name of the setting', async t => {
  const { world, registry } = await setUp(t, { env: { GIT_ALLOW_PROTOCOL: 'http' } })
  const repository = (await startGitServer(t)).repository('owner/built')
  const manifest = {
    name: 'built',
    pi: { extensions: ['dist/say.js'] },
    scripts: { prepare: 'mkdir -p dist && cp say.js dist' },
  }
  repository.commit({ 'package.json': manifest, 'say.js': sayer('built', "'built'") })
  const lazy = sayer('native', "(await import('./build/addon.js')).default")
  registry.publish(
    'native',
    '1.0.0',
    { 'extensions/say.js': lazy, 'binding.gyp': '{}' },
    { scripts: { install: 'true' } },
  )

  const refused = await world.dsh(`/pi add ${repository.url}`)
  assert.equal(refused.code, 1)
  assert.match(refused.stderr, /allowScripts/)
  assert.match((await world.dsh(`/pi add ${repository.url} --allow-scripts`)).stdout, /commands: \/built/)
  assert.deepEqual(listed(world, 'headless')[1], { source: repository.url, allowScripts: true })
  assert.match((await world.dsh('/pi add native')).stdout, /allowScripts/)
})

test('headless /pi tells a script that a package is broken', async t => {
  const world = await createWorld(t, { extensions: { 'bad.ts': 'export default function () {\n  const = 1\n}\n' } })
  const [prose, json, inspected] = await Promise.all(
    ['/pi', '/pi --json', `/pi inspect ${world.path('$ROOT/extensions/bad.ts')} --json`].map(line => world.dsh(line)),
  )
  assert.deepEqual([prose.code, json.code], [1, 1])
  assert.match(prose.stdout, /bad\.ts:2/)
  const { ok, packages, problems } = JSON.parse(json.stdout)
  assert.deepEqual(
    [ok, packages.map(({ state }) => state), problems.map(({ severity }) => severity)],
    [false, ['failed'], ['error']],
  )
  assert.equal(JSON.parse(inspected.stdout).verdict, 'blocked')

  world.write('$ROOT/extensions/bad.ts', () => {})
  const healthy = await world.dsh('/pi status --json')
  assert.deepEqual([healthy.code, JSON.parse(healthy.stdout).ok], [0, true])
})
