/** Installs dependencies with the user's own npm, so that registries, mirrors, proxies and tokens apply. */
import { existsSync, lstatSync } from 'node:fs'
import { copyFile, mkdtemp, rename, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import * as z from 'zod'
import { readJson, type JsonObject } from '../../../common/json.ts'
import { ProgramError, run } from './run.ts'

/** The `packages` of an npm lock file, keyed by install path. */
export const treeSchema = z.record(
  z.string(),
  z.looseObject({ version: z.string(), integrity: z.string(), resolved: z.string(), optional: z.boolean() }).partial(),
)

export type Tree = z.output<typeof treeSchema>

export interface NpmOptions {
  /** The profile's folder. Its `.npmrc` applies, as it does to `dsh plugin add`. */
  profile: string
  allowScripts: boolean
  signal?: AbortSignal
}

const FLAGS = [
  // Pi supplies the peers.
  '--legacy-peer-deps',
  '--omit=dev',
  // A lock that names no registry works behind another machine's mirror.
  '--omit-lockfile-registry-resolved',
  '--package-lock',
  '--lockfile-version=3',
  '--save',
  '--install-strategy=hoisted',
  '--no-global',
  '--no-dry-run',
  '--no-package-lock-only',
  '--no-audit',
  '--no-fund',
  '--no-update-notifier',
  '--no-color',
  '--loglevel=error',
]

/** npm's own waits between retries would hold a start with no network for over a minute. */
const QUICK_RETRIES = { npm_config_fetch_retry_mintimeout: '500', npm_config_fetch_retry_maxtimeout: '2000' }

/** npm builds a git dependency by running its scripts, and some versions do so even under --ignore-scripts. */
const NO_GIT = 'pi2dsh-refuses-git-dependencies'

/** npm 10 runs the `prepare` script of a workspace or a `file:` dependency under --ignore-scripts too. */
const NO_SHELL = '--script-shell=/usr/bin/true'

/** What `allowScripts: true` consents to, which npm 12 refuses by default. As variables, older versions ignore them. */
const CONSENT = { npm_config_dangerously_allow_all_scripts: 'true', npm_config_allow_git: 'all' }

export class GitDependencyError extends Error {
  override message =
    'it has a dependency from git, which npm builds by running scripts; only an entry with allowScripts: true can install it'
}

const LOCKS = ['package-lock.json', 'npm-shrinkwrap.json']

/** Runs npm in `folder` on `manifest` and `tree`, and leaves the folder's own npm files as they were. */
async function npm<T>(
  folder: string,
  { manifest, tree }: { manifest: JsonObject; tree?: Tree },
  args: string[],
  options: NpmOptions,
  read: (output: string) => T,
): Promise<T> {
  const { profile, allowScripts, signal } = options
  const aside = await mkdtemp(join(folder, '.pi2dsh-'))
  const names = ['package.json', '.npmrc', ...LOCKS]
  // A link to nowhere counts as present: writing through it would create a file outside the folder.
  const present = names.filter(name => lstatSync(join(folder, name), { throwIfNoEntry: false }))
  for (const name of present) await rename(join(folder, name), join(aside, name))
  try {
    await writeFile(join(folder, 'package.json'), JSON.stringify(manifest))
    // A package's own .npmrc can send the user's variables to any host, so it needs the same consent as scripts.
    const settings = [...(allowScripts ? [aside] : []), profile].map(each => join(each, '.npmrc')).find(existsSync)
    if (settings) await copyFile(settings, join(folder, '.npmrc'))
    const lock = join(folder, 'package-lock.json')
    const shipped = LOCKS.map(name => join(aside, name)).findLast(existsSync)
    if (tree) await writeFile(lock, JSON.stringify({ lockfileVersion: 3, packages: { '': manifest, ...tree } }))
    else if (shipped) await copyFile(shipped, lock)
    const flags = [...FLAGS, ...(allowScripts ? [] : [`--git=${NO_GIT}`, NO_SHELL])]
    const ownRetries = Object.keys(process.env).some(name => /^npm_config_fetch.retry.m/i.test(name))
    const env = { ...(!ownRetries && QUICK_RETRIES), ...(allowScripts && CONSENT) }
    return read(await run('npm', [...args, ...flags], { cwd: folder, env, signal }))
  } catch (error) {
    if (!(error instanceof ProgramError)) throw error
    const needsGit = !allowScripts && [NO_GIT, 'code EALLOWGIT'].some(sign => error.message.includes(sign))
    throw needsGit ? new GitDependencyError() : new Error(explain(error.message))
  } finally {
    for (const name of names) {
      await rm(join(folder, name), { force: true })
      if (present.includes(name)) await rename(join(aside, name), join(folder, name))
    }
    await rm(aside, { recursive: true, force: true })
  }
}

/** Installs the dependencies of `manifest`, exactly those of `pinned` if given, and runs no script. */
export async function installTree(
  folder: string,
  manifest: JsonObject,
  pinned: Tree | undefined,
  options: NpmOptions,
): Promise<Tree> {
  const args = ['install', '--ignore-scripts', ...(pinned ? [] : ['--prefer-online'])]
  const tree = await npm(folder, { manifest, tree: pinned }, args, options, () => readTree(folder))
  if (!pinned) return tree
  // `npm ci` would check this, but it refuses a lock that lacks an optional package which the registry never had.
  for (const [path, { version, integrity, optional }] of Object.entries(tree)) {
    const pin = pinned[path]
    if (pin ? pin.version === version && (pin.integrity ?? integrity) === integrity : optional) continue
    throw new Error(
      `it needs ${path} ${version}, which the lock file does not pin; restore the file, or run /pi update`,
    )
  }
  return pinned
}

/** Installs `tree` again with scripts on. Scripts record absolute paths, so `folder` must be the final one. */
export async function runScripts(folder: string, manifest: JsonObject, tree: Tree, options: NpmOptions): Promise<void> {
  await npm(folder, { manifest, tree }, ['install', '--no-ignore-scripts'], options, () => {})
}

/** Downloads the published archive of `spec` into `folder`, and resolves to its path. */
export function downloadArchive(folder: string, spec: string, options: NpmOptions): Promise<string> {
  const args = ['pack', spec, '--ignore-scripts', '--no-json', '--pack-destination=.']
  return npm(folder, { manifest: {} }, args, options, output => join(folder, output.split('\n').at(-1)!))
}

/** Resolves to npm's list of what fits `terms`, as JSON. */
export function searchRegistry(folder: string, terms: string[], options: NpmOptions): Promise<string> {
  return npm(
    folder,
    { manifest: {} },
    ['search', '--json', '--searchlimit=50', terms.join(' ')],
    options,
    output => output,
  )
}

function readTree(folder: string): Tree {
  const packages = treeSchema.parse(readJson(join(folder, 'package-lock.json'))?.packages ?? {})
  delete packages['']
  for (const entry of Object.values(packages)) {
    for (const field of ['funding', 'deprecated', 'license', 'engines']) delete entry[field]
  }
  return packages
}

function explain(output: string): string {
  const lines = output.split('\n').map(line => line.replace(/^npm (?:error|ERR!)\s*/, '').trim())
  const code = /^npm (?:error|ERR!) code (\S+)/m.exec(output)?.[1] ?? ''
  const details = lines.filter(line => line && !/^(?:code|errno|syscall|A complete log|at |npm warn)/.test(line))
  const said = `npm said "${(details[0] ?? code).slice(0, 300)}"`
  if (code.startsWith('EALLOW')) return `${said}; allow that in your npm settings if you trust it`
  if (code === 'E404') return `${said}; check the name (npm names are lower case) and your registry`
  if (code === 'ETARGET') return `${said}; choose a version that the registry has`
  if (code === 'EINTEGRITY') {
    return 'a download does not have the integrity that was recorded for it; check your registry, and run /pi update only if you expect the change'
  }
  if (/^(?:E40[13]|ENEEDAUTH)$/.test(code)) return `${said}; check the token in your npm settings`
  if (lines.includes('command failed')) {
    return `an install script failed: ${details.slice(0, 8).join(' ').slice(0, 800)}; fix that, or remove allowScripts`
  }
  return `${said}; check the network and your npm settings`
}
