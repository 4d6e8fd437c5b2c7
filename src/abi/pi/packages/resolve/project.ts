/** Resolves what a trusted project keeps in its `.pi` folder. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { pi } from '../../../../vendor/pi.ts'
import { shortHash } from '../../../common/short-hash.ts'
import { LOCK_FILE, type Places } from '../../../protocol/packages.ts'
import { assemble, type PackagePlan, type Resolution } from './assemble.ts'
import { planItems } from '../sources/entries.ts'
import { readPiFolder } from '../sources/pi-settings.ts'
import { planProfile, type ResolveOptions } from './resolve.ts'

/** A project's pins are kept with the store, so that opening a project never changes its files. */
export async function planProject(cwd: string, places: Places): Promise<PackagePlan> {
  const folder = await readPiFolder(join(cwd, pi.CONFIG_DIR_NAME), 'project')
  const { items, problems, unplanned } = await planItems([folder.listing])
  return {
    location: { ...places, owner: cwd, lockFile: join(places.home, 'projects', shortHash(cwd), LOCK_FILE) },
    scope: 'project',
    items,
    unplanned: folder.problems.length > 0 ? [...unplanned, undefined] : unplanned,
    loose: folder.loose,
    problems: [...problems, ...folder.problems],
    complete: unplanned.length === 0 && folder.problems.length === 0,
  }
}

/**
 * Installs what the project lists, so call it only once the project is trusted. What the user lists too is left out:
 * it has loaded already, since it had a say in that trust.
 */
export async function resolveProject(options: ResolveOptions & { cwd: string }): Promise<Resolution> {
  const plan = await planProject(options.cwd, options.places)
  const { items, loose, problems, location } = plan
  if (items.length + loose.length + problems.length === 0 && !existsSync(location.lockFile))
    return { packages: [], problems, unresolved: [] }
  if (items.length + loose.length > 0) {
    const user = await planProfile(options)
    const roots = new Set([...user.items, ...user.loose].map(each => each.root))
    const ids = new Set(user.items.map(item => item.source.id))
    plan.items = plan.items.filter(({ source, root }) => !ids.has(source.id) && !(root && roots.has(root)))
    plan.loose = plan.loose.filter(({ root }) => !roots.has(root))
  }
  return assemble(plan, options.progress)
}
