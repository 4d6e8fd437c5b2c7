// One DSH home with the packed plugin installed, shared by every world and kept in step with the source.
import { execFileSync } from 'node:child_process'
import * as fs from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { buildPlugin, copiedFiles } from '../../scripts/build.js'
import { pack } from '../../scripts/package.js'
import { contentHash, dshBin, repo, toolPath } from '../../scripts/repo.js'

export const PROFILES = ['headless', 'web']

const cache = join(repo, '.cache')

/** A change to one of these needs a new tarball and a new `dsh plugin add`; any other is built in place. */
const INSTALL_INPUTS = ['package.json', 'scripts/package.js', 'scripts/build.js', 'test/hosts/dsh/pnpm-lock.yaml']

const readIfPresent = path => (fs.existsSync(path) ? fs.readFileSync(path, 'utf8') : undefined)

export function isAlive(pid) {
  try {
    return process.kill(pid, 0)
  } catch {
    return false
  }
}

/** Test files run in separate processes. The lock is a symlink to its owner's pid, so both appear in one step. */
async function exclusively(task) {
  const lock = join(cache, 'rig.lock')
  fs.mkdirSync(cache, { recursive: true })
  for (;;) {
    try {
      fs.symlinkSync(String(process.pid), lock)
      break
    } catch (error) {
      if (error.code !== 'EEXIST') throw error
    }
    const owner = await fs.promises.readlink(lock).catch(() => undefined)
    if (owner && !isAlive(Number(owner))) fs.rmSync(lock, { force: true })
    await sleep(50)
  }
  try {
    return await task()
  } finally {
    fs.unlinkSync(lock)
  }
}

/** `.cache/rig` links out of the repository, whose node_modules would supply whatever the tarball lacks. */
function rigFolder() {
  const link = join(cache, 'rig')
  if (!fs.existsSync(link)) {
    if (fs.lstatSync(link, { throwIfNoEntry: false })) fs.unlinkSync(link)
    fs.symlinkSync(fs.mkdtempSync(join(tmpdir(), 'pi2dsh-rig-')), link)
  }
  return fs.realpathSync(link)
}

/** Runs `task` unless it last finished with the same `key`. */
async function whenStale(stamp, key, task) {
  if (readIfPresent(stamp) === key) return
  fs.rmSync(stamp, { force: true })
  await task()
  fs.writeFileSync(stamp, key)
}

const sourceHash = () => contentHash(['src', ...copiedFiles, ...INSTALL_INPUTS])

async function currentTarball(folder) {
  const path = join(folder, 'plugin.tgz')
  await whenStale(`${path}.stamp`, sourceHash(), async () => fs.renameSync(await pack(folder), path))
  return path
}

async function prepare() {
  const folder = rigFolder()
  const home = join(folder, 'home')
  const built = join(home, 'build.stamp')
  await whenStale(join(folder, 'install.stamp'), contentHash(INSTALL_INPUTS), async () => {
    const source = sourceHash()
    const packed = await currentTarball(folder)
    fs.rmSync(home, { recursive: true, force: true })
    const env = { ...process.env, PATH: toolPath(), DSH_HOME: home }
    const dsh = (...args) => execFileSync(process.execPath, [dshBin, ...args], { env, encoding: 'utf8', stdio: 'pipe' })
    for (const profile of PROFILES) dsh('plugin', '--profile', profile, 'add', packed)
    // Any start makes DSH link its own packages into profiles/node_modules.
    dsh('--profile', 'headless', '--dump-config')
    fs.writeFileSync(built, source)
  })
  await whenStale(built, sourceHash(), async () => {
    for (const profile of PROFILES) await buildPlugin(join(home, 'profiles', profile, 'node_modules/@pi2dsh/plugin'))
  })
  const caches = join(folder, 'caches')
  fs.mkdirSync(join(caches, 'plugin'), { recursive: true })
  return { home, caches }
}

let prepared

/** Resolves to `{ home, caches }`: the shared DSH home and a folder for warm compile caches. */
export const template = () => (prepared ??= exclusively(prepare))

/** Resolves to the path of a tarball of the current source. */
export const tarball = () => exclusively(() => currentTarball(rigFolder()))

/** Gives `dshHome` profiles of its own whose installed packages are links into the template. */
export function linkProfiles(templateHome, dshHome) {
  for (const profile of PROFILES) {
    const [from, to] = [templateHome, dshHome].map(home => join(home, 'profiles', profile))
    fs.mkdirSync(join(to, 'node_modules'), { recursive: true })
    for (const name of ['package.json', 'pnpm-workspace.yaml']) fs.copyFileSync(join(from, name), join(to, name))
    for (const name of fs.readdirSync(join(from, 'node_modules')).filter(entry => !entry.startsWith('.'))) {
      fs.symlinkSync(join(from, 'node_modules', name), join(to, 'node_modules', name))
    }
  }
  fs.symlinkSync(join(templateHome, 'profiles/node_modules'), join(dshHome, 'profiles/node_modules'))
}
