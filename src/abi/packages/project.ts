/** Resolves what a trusted project keeps in its `.pi` folder. */
import { join } from 'node:path'
import { pi } from '../../vendor/pi.ts'
import type { Places } from '../protocol/packages.ts'
import { assemble, type Plan, type Resolution } from './assemble.ts'
import { planItems } from './entries.ts'
import { LOCK_FILE, shortHash } from './lock.ts'
import { readPiFolder } from './pi-settings.ts'
import type { Progress } from './progress.ts'

/** A project's pins are kept with the store, so that opening a project never changes its files. */
export async function planProject(cwd: string, places: Places): Promise<Plan> {
  const folder = await readPiFolder(join(cwd, pi.CONFIG_DIR_NAME), 'project')
  const { items, problems, complete } = await planItems([folder.listing])
  return {
    site: { ...places, owner: cwd, lockFile: join(places.home, 'projects', shortHash(cwd), LOCK_FILE) },
    scope: 'project',
    items,
    loose: folder.loose,
    problems: [...problems, ...folder.problems],
    complete: complete && folder.problems.length === 0,
  }
}

/** Installs what the project lists, so call it only once the project is trusted. */
export async function resolveProject(options: {
  cwd: string
  places: Places
  progress: Progress
}): Promise<Resolution> {
  return assemble(await planProject(options.cwd, options.places), options.progress)
}
