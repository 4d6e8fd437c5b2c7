/** Lets a Pi run inside DSH's sandbox, where it cannot write the locks and sessions that it keeps in its own folder. */
import { accessSync, constants, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { pi } from '../../../../vendor/pi.ts'

/** A token that is refreshed and cannot be saved is lost, so the logins stay out of reach. */
const LEFT_OUT = /^(sessions|auth\.json|.*\.lock)$/

function isReadOnly(folder: string): boolean {
  try {
    accessSync(folder, constants.W_OK)
    return false
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'EROFS'
  }
}

/** If the folder is read-only, gives Pi a temporary one with links to its files, and returns true. */
export function standInForAgentFolder(): boolean {
  const real = pi.getAgentDir()
  if (!isReadOnly(real)) return false
  // In the read-only mode, this is all that bubblewrap leaves writable.
  const folder = mkdtempSync(join(isReadOnly(tmpdir()) ? '/dev/shm' : tmpdir(), 'pi-agent-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  for (const name of readdirSync(real)) if (!LEFT_OUT.test(name)) symlinkSync(join(real, name), join(folder, name))
  process.env.PI_CODING_AGENT_DIR = folder
  return true
}
