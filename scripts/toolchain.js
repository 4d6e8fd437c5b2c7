// Installs what the other scripts need. Runs on Node 20 with nothing installed; each step is skipped when current.
import { spawnSync } from 'node:child_process'
import { existsSync, lstatSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join, relative } from 'node:path'
import { findChromium, findProgram, pnpmProject, repo, toolPath } from './repo.js'

const PNPM_VERSION = '11.7.0'

/** A problem that the developer can fix; reported without a stack trace. */
export class SetupError extends Error {}

const read = path => (existsSync(path) ? readFileSync(path, 'utf8') : undefined)
const readJson = path => JSON.parse(read(path) ?? '{}')

function install(what, [command, ...args], { node, cwd = repo, env } = {}) {
  console.error(`Installing ${what}`)
  const { status, error, stdout, stderr } = spawnSync(command, args, {
    cwd,
    env: { ...process.env, PATH: toolPath(node), ...env },
    encoding: 'utf8',
    maxBuffer: Infinity,
  })
  if (status !== 0) throw new SetupError(`"${command} ${args.join(' ')}" failed.\n${error?.message ?? stdout + stderr}`)
}

/** A package manager would empty a linked node_modules under the checkout that owns it. */
function refuseIfLinked(project) {
  const modules = join(project, 'node_modules')
  if (!lstatSync(modules, { throwIfNoEntry: false })?.isSymbolicLink()) return
  throw new SetupError(
    `${relative(repo, modules)} is a link and does not match the lock file. Update its target, or remove the link.`,
  )
}

/** The path of a Node that can run DSH and Pi. */
export function ensureNode() {
  const [major, minor] = process.versions.node.split('.').map(Number)
  if (major >= 24 || (major === 22 && minor >= 19)) return process.execPath
  const prefix = join(repo, '.toolchain/node')
  const node = join(prefix, 'bin/node')
  if (existsSync(node)) return node
  if (!findProgram('micromamba')) {
    throw new SetupError(
      `DSH and Pi need Node 24, or 22.19 and later, and this is ${process.version}. ` +
        'Install Node 24, or install micromamba and this script will fetch it.',
    )
  }
  const channel = ['--override-channels', '--channel', 'conda-forge']
  install('Node 24 into .toolchain/node', [
    'micromamba',
    'create',
    '--yes',
    '--prefix',
    prefix,
    ...channel,
    'nodejs=24',
  ])
  return node
}

export function ensureDependencies(node) {
  const installed = readJson(join(repo, 'node_modules/.package-lock.json')).packages ?? {}
  const isCurrent = ([path, { version, optional }]) =>
    !path || (installed[path] ? installed[path].version === version : optional)
  if (Object.entries(readJson(join(repo, 'package-lock.json')).packages).every(isCurrent)) return
  refuseIfLinked(repo)
  install('the npm dependencies', ['npm', 'ci', '--include=dev', '--ignore-scripts', '--no-audit', '--no-fund'], {
    node,
  })
}

function ensurePnpm(node) {
  if (readJson(join(pnpmProject, 'node_modules/pnpm/package.json')).version === PNPM_VERSION) return
  mkdirSync(pnpmProject, { recursive: true })
  writeFileSync(
    join(pnpmProject, 'package.json'),
    JSON.stringify({ private: true, dependencies: { pnpm: PNPM_VERSION } }),
  )
  install('pnpm into .toolchain/pnpm', ['npm', 'install', '--no-audit', '--no-fund'], { node, cwd: pnpmProject })
}

export const allHosts = () => readdirSync(join(repo, 'test/hosts')).filter(name => !name.startsWith('.'))

/** Installs the pnpm project `test/hosts/<name>`. */
export function ensureHost(node, name) {
  ensurePnpm(node)
  const project = join(repo, 'test/hosts', name)
  if (read(join(project, 'node_modules/.pnpm/lock.yaml')) === read(join(project, 'pnpm-lock.yaml'))) return
  refuseIfLinked(project)
  // CI tells pnpm not to ask before it replaces node_modules.
  install(`test/hosts/${name}`, ['pnpm', 'install', '--frozen-lockfile'], { node, cwd: project, env: { CI: 'true' } })
}

export function ensureChromium() {
  if (findChromium()) return
  if (process.getuid?.() !== 0 || !findProgram('apt-get')) {
    throw new SetupError(
      'The browser tests need Chromium. Install it, or set CHROMIUM_PATH to a Chrome or Chromium program.',
    )
  }
  const env = { DEBIAN_FRONTEND: 'noninteractive' }
  install("apt's package lists", ['apt-get', 'update'], { env })
  install('Chromium', ['apt-get', 'install', '--yes', '--no-install-recommends', 'chromium'], { env })
}
