/** Paths in the user's home, found without Pi's code or DSH's. */
import { hash } from 'node:crypto'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { pluginRoot } from '../../vendor/manifest.ts'

export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, homedir)

/** Pi's agent directory. */
export function agentDir(): string {
  const chosen = process.env.PI_CODING_AGENT_DIR
  return chosen ? resolve(expandHome(chosen)) : join(homedir(), '.pi', 'agent')
}

/** The plugin's data folder, for when DSH cannot be asked where its home is. */
export const defaultDataDir = (): string => join(process.env.DSH_HOME || join(homedir(), '.dsh'), 'pi2dsh')

/** The file that says that this profile has packages. Each profile has its own copy of the plugin. */
export const headStartNote = (home: string): string => join(home, 'head-start', hash('sha256', pluginRoot))

/** Where Node keeps the bytecode of the modules that it loads. */
export const compileCacheDir = (home: string): string => join(home, 'cache', 'node')
