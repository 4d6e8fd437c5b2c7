import assert from 'node:assert/strict'
import { readdirSync, renameSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { pathToFileURL } from 'node:url'
import { piFolder } from '../../scripts/repo.js'
import { createWorld, until } from '../rig/index.js'

const chunks = join(piFolder, 'dist/bundle/chunks')
const chunk = readdirSync(chunks).find(name => name.startsWith('virtual-modules-'))
const { VIRTUAL_MODULES: offered } = await import(pathToFileURL(join(chunks, chunk)).href)
const names = Object.keys(offered)
const listed = each => `[${names.map((name, index) => each(JSON.stringify(name), index)).join(', ')}]`

const staticImports = `${names.map((name, index) => `import * as m${index} from '${name}'`).join('\n')}
export const direct = ${listed((_, index) => `m${index}`)}
export const later = () => Promise.all(${listed(name => `import(${name})`)})`

const requires = `exports.direct = ${listed(name => `require(${name})`)}
exports.later = () => Promise.all(${listed(name => `import(${name})`)})`

const FORMS = {
  'typescript.ts': staticImports,
  'compiled.mjs': staticImports,
  'typed/compiled.js': staticImports,
  'common.cjs': requires,
  'untyped.js': requires,
}

const compareForms = `import { writeFileSync } from 'node:fs'
export default async () => {
  const reference = (await import('./typescript.ts')).direct
  const seen = {}
  for (const file of ${JSON.stringify(Object.keys(FORMS))}) {
    const { direct, later } = await import('./' + file)
    seen[file] = [direct, await later()].map(modules =>
      modules.map((module, index) => Object.keys(reference[index]).filter(key => module[key] === reference[index][key]).sort()),
    )
  }
  writeFileSync('seen.json', JSON.stringify(seen))
}`

test('every import that Pi offers is the pinned Pi, although another copy lies on disk', async t => {
  const packageNames = new Set(names.map(name => /^(@[^/]+\/)?[^/]+/.exec(name)[0]))
  const copies = [...packageNames].flatMap(name => [
    [`node_modules/${name}/package.json`, { name, exports: { '.': './index.js', './*': './index.js' } }],
    [`node_modules/${name}/index.js`, 'exports.otherCopy = true'],
  ])
  const files = { ...FORMS, ...Object.fromEntries(copies), 'typed/package.json': { type: 'module' } }
  const world = await createWorld(t, {
    files: Object.fromEntries(Object.entries(files).map(([path, content]) => [`$ROOT/extensions/${path}`, content])),
    extensions: { 'compare.ts': compareForms },
  })
  assert.equal((await world.dsh('hello')).stderr, '')
  const seen = JSON.parse(world.read('seen.json'))
  const expected = names.map(name => Object.keys(offered[name]).toSorted())
  for (const file of Object.keys(FORMS)) assert.deepEqual(seen[file], [expected, expected], file)
})

const word = text => `export default '${text}'\n`
const imports = specifiers => `${specifiers.map((name, index) => `import w${index} from '${name}'`).join('\n')}
export default [${specifiers.map((_, index) => `w${index}`).join()}]`
const dependency = (folder, text) => ({
  [`${folder}/package.json`]: { type: 'module', exports: './a.js' },
  [`${folder}/a.js`]: word(text),
  [`${folder}/b.js`]: word(`${text} b`),
})
const BARE = ['edited', 'exported', 'shadowed', 'linked']

const PACKAGE = {
  'pkg/package.json': { name: 'cached', pi: { extensions: ['index.ts'] } },
  'pkg/index.ts': `import { writeFileSync } from 'node:fs'
    import typescript from './src/typescript'
    import compiled from './src/compiled.mjs'
    export default () => writeFileSync('words.json', JSON.stringify({ typescript, compiled, folder: __dirname }))`,
  'pkg/src/typescript.ts': imports(['../edited/file.js', '../outranked/file', '../renamed/file', '../folder', ...BARE]),
  'pkg/src/compiled.mjs': imports(BARE),
  'pkg/edited/file.ts': word('old'),
  'pkg/outranked/file.ts': word('old'),
  'pkg/renamed/file.ts': word('old'),
  'pkg/folder/index.ts': word('old'),
  ...dependency('node_modules/edited', 'old'),
  ...dependency('node_modules/exported', 'old'),
  ...dependency('node_modules/shadowed', 'old'),
  ...dependency('one/node_modules/linked', 'old'),
  ...dependency('two/node_modules/linked', 'new'),
}

test('the module cache follows what is on disk', async t => {
  const files = Object.fromEntries(Object.entries(PACKAGE).map(([path, content]) => [`$ROOT/${path}`, content]))
  const world = await createWorld(t, { files, packages: ['$ROOT/pkg'], coldCache: true })
  const link = world.path('$ROOT/node_modules/linked')
  const cache = '$DSH_HOME/pi2dsh/cache/resolutions.json'
  const run = async () => {
    // Nothing is remembered about a folder that changed in the last two seconds.
    const marker = world.write('$ROOT/changed', '')
    await until(() => Date.now() - statSync(marker).ctimeMs > 2000)
    assert.equal((await world.dsh('hello')).stderr, '')
    return JSON.parse(world.read('words.json'))
  }
  const folder = world.path('$ROOT/pkg')
  const changed = {
    typescript: ['new', 'new', 'new', 'new', 'new', 'old b', 'new', 'new'],
    compiled: ['new', 'old b', 'new', 'new'],
  }

  await t.test('a first run fills it, in place of a damaged one', async () => {
    symlinkSync(world.path('$ROOT/one/node_modules/linked'), link)
    world.write(cache, '{"version":')
    assert.deepEqual(await run(), { typescript: Array(8).fill('old'), compiled: Array(4).fill('old'), folder })
    const remembered = Object.values(JSON.parse(world.read(cache)).answers).map(([file]) => file)
    for (const file of ['pkg/edited/file.ts', 'pkg/folder/index.ts', 'one/node_modules/linked/a.js'])
      assert.ok(remembered.includes(world.path(`$ROOT/${file}`)), file)
    assert.ok(readdirSync(world.path('$DSH_HOME/pi2dsh/cache/node'), { recursive: true }).length > 1)
  })

  await t.test('edited, added, renamed and relinked files and dependencies are picked up', async () => {
    const changes = {
      'pkg/edited/file.ts': word('new'),
      'pkg/outranked/file.mjs': word('new'),
      'pkg/renamed/file.mts': word('new'),
      'pkg/folder.ts': word('new'),
      'node_modules/edited/a.js': word('new'),
      'node_modules/exported/package.json': { type: 'module', exports: './b.js' },
      ...dependency('pkg/node_modules/shadowed', 'new'),
    }
    for (const [path, content] of Object.entries(changes)) world.write(`$ROOT/${path}`, content)
    rmSync(world.path('$ROOT/pkg/renamed/file.ts'))
    rmSync(link)
    symlinkSync(world.path('$ROOT/two/node_modules/linked'), link)
    assert.deepEqual(await run(), { ...changed, folder })
  })

  await t.test('a moved package runs from its new place', async () => {
    renameSync(folder, `${folder}-moved`)
    world.configure({ piPackages: [`${folder}-moved`] })
    assert.deepEqual(await run(), { ...changed, folder: `${folder}-moved` })
  })
})
