// `npm run corpus -- [source...]`: grades the given packages, or grades the pinned ones and rewrites docs/packages.md.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join, resolve } from 'node:path'
import { grade, gradeTogether } from './grade.js'
import { pagePath, renderPage } from './page.js'
import { manifestOf, pinned } from './pinned.js'

/** Resolves to the package's folder or file. One copy serves both hosts, so that they run the same code. */
async function install(source, store) {
  const local = resolve(process.env.INIT_CWD ?? '.', source)
  if (/^[./]/.test(source)) {
    if (!existsSync(local)) throw new Error(`${local} does not exist`)
    return local
  }
  const { DefaultPackageManager, SettingsManager } = await import('@earendil-works/pi-coding-agent')
  const settingsManager = SettingsManager.inMemory({}, { projectTrusted: false })
  const manager = new DefaultPackageManager({ cwd: store, agentDir: store, settingsManager, commandOutput: 'capture' })
  const spec = source.includes(':') ? source : `npm:${source}`
  await manager.install(spec)
  return manager.getInstalledPath(spec, 'user')
}

function print(label, { grade: result, reason }, { surface = {}, problems = [] } = {}) {
  const offered = Object.entries(surface).filter(([, names]) => names.length > 0)
  const details = [reason ?? [], offered.map(([kind, names]) => `${kind}: ${names.join(', ')}`), problems].flat()
  console.log([`${label}: ${result}`, ...details].join('\n').replaceAll('\n', '\n  '))
  if (result === 'fails' || result === 'not run') process.exitCode = 1
}

async function gradeSource(source) {
  const store = mkdtempSync(join(tmpdir(), 'pi2dsh-corpus-'))
  try {
    const folder = await install(source, store)
    const name = existsSync(join(folder, 'package.json')) && manifestOf(folder).name
    const result = await grade([{ folder, scenario: pinned.find(known => known.name === name)?.scenario }])
    print(source, result.grades[0], result)
  } catch (error) {
    print(source, { grade: 'not run', reason: error.message })
  } finally {
    rmSync(store, { recursive: true, force: true })
  }
}

async function gradePinned() {
  const alone = []
  for (const entry of pinned) {
    const result = await grade([entry])
    alone.push(result)
    print(entry.name, result.grades[0], result)
  }
  const together = await gradeTogether(pinned)
  pinned.forEach(({ name }, index) => print(`${name}, beside others`, together[index]))
  writeFileSync(pagePath, await renderPage(alone, together))
}

process.env.npm_config_ignore_scripts = 'true'
const sources = process.argv.slice(2)
if (sources.length === 0) await gradePinned()
for (const source of sources) await gradeSource(source)
