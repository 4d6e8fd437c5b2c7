/** Paths in the user's home, found without Pi's code. */
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

export const expandHome = (path: string): string => path.replace(/^~(?=$|[\\/])/, homedir)

/** Pi's agent directory. */
export function agentDir(): string {
  const chosen = process.env.PI_CODING_AGENT_DIR
  return chosen ? resolve(expandHome(chosen)) : join(homedir(), '.pi', 'agent')
}

/** The plugin's data folder, for when DSH cannot be asked where its home is. */
export const defaultDataDir = (): string => join(process.env.DSH_HOME || join(homedir(), '.dsh'), 'pi2dsh')
