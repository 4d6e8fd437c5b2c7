// A scratch profile on which a test calls the package layer directly, for cases too many to start DSH for each.
import { settleLoad } from '../../src/abi/pi/packages/resolve/assemble.ts'
import { runPackageCommand } from '../../src/abi/pi/packages/commands.ts'
import { resolvePackages } from '../../src/abi/pi/packages/resolve/resolve.ts'
import { Sandbox } from '../rig/sandbox.js'

export const PROFILE = '$DSH_HOME/profiles/web'
export const LOCK = `${PROFILE}/pi2dsh-lock.json`

/** Only the test's own git server speaks plain HTTP. */
const LOOPBACK_GIT = { GIT_ALLOW_PROTOCOL: 'http' }

class Profile extends Sandbox {
  /** `piPackages`, as last given to `resolve`. */
  entries = []
  importPiSettings = false

  get options() {
    return {
      entries: this.entries.map((entry, index) => ({ index, ...(entry.source ? entry : { source: entry }) })),
      places: { home: this.path('$DSH_HOME/pi2dsh'), profile: this.path(PROFILE) },
      importPiSettings: this.importPiSettings,
      progress() {},
      cwd: this.cwd,
      signal: new AbortController().signal,
    }
  }

  /** Resolves `entries` as a start does, and takes every package to have loaded. */
  async resolve(entries = this.entries) {
    this.entries = entries
    const result = await resolvePackages(this.options)
    await settleLoad([], [])
    return { ...result, names: result.packages.map(each => [each.name, each.version].filter(Boolean).join('@')) }
  }

  async command(name, args = '') {
    return (await runPackageCommand(name, args, this.options)).text
  }

  async inspect(spec) {
    return JSON.parse(JSON.stringify((await runPackageCommand('inspect', `"${spec}"`, this.options)).data))
  }

  get lock() {
    return JSON.parse(this.read(LOCK)).packages
  }
}

/** This process takes on the profile's environment, so tests that use one must not run side by side. */
export function createProfile(t, { files, registry } = {}) {
  const profile = new Profile({ files: { [`${PROFILE}/cordis.patch.yml`]: '[]', ...files } })
  const before = process.env
  process.env = Object.assign(profile.env, LOOPBACK_GIT, registry?.env(profile.root) ?? { npm_config_offline: 'true' })
  // `os.homedir` reads the real environment.
  const { HOME } = before
  before.HOME = profile.home
  t.after(() => {
    process.env = Object.assign(before, { HOME })
    return profile.close()
  })
  return profile
}
