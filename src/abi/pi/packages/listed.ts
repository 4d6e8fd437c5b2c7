/** Finds the package that the user means by a word. */
import { basename } from 'node:path'
import { withoutCredentials } from '../../common/url-credentials.ts'
import type { Named } from '../../protocol/packages.ts'
import type { PackagePlan } from './resolve/assemble.ts'
import { planProject } from './resolve/project.ts'
import { planProfile, type ResolveOptions } from './resolve/resolve.ts'
import type { Item } from './sources/entries.ts'
import { identify } from './sources/resources.ts'
import { readHistory } from './store/history.ts'
import { readLock } from './store/lock.ts'
import { packageRoot, storePath } from './store/store.ts'

type Options = ResolveOptions & { cwd: string }

export interface Candidate {
  plan: PackagePlan
  item: Item
  /** What `/pi` calls it. */
  name: string
}

export function candidatesOf(plan: PackagePlan): Candidate[] {
  const history = readHistory(plan.location)
  return plan.items.map(item => {
    const { source, root } = item
    if (source.type !== 'git')
      return { plan, item, name: source.type === 'npm' ? source.name : identify(root ?? source.path).name }
    const folder = history[source.id]?.current
    const checkout = root ?? (folder && packageRoot(storePath(plan.location.home, folder), source))
    return { plan, item, name: checkout ? identify(checkout, basename(source.path)).name : basename(source.path) }
  })
}

const isAmong = (names: string[], word: string): boolean =>
  names.some(name => name.toLowerCase() === withoutCredentials(word).toLowerCase())

export function answersTo({ item: { written, source }, name }: Candidate, word: string): boolean {
  return isAmong(
    [name, written, source.id, source.canonical, source.type === 'git' ? basename(source.path) : name],
    word,
  )
}

export function unknownPackage(word: string, names: string[]): Error {
  const known = names.length > 0 ? `listed are ${[...new Set(names)].join(', ')}` : 'none is listed'
  return new Error(`no package is called "${withoutCredentials(word)}"; ${known}`)
}

export async function namePackage(word: string, options: Options): Promise<Named> {
  const plans = [await planProfile(options), await planProject(options.cwd, options)]
  const originOf = ({ scope }: PackagePlan): Named['by'] => (scope === 'project' ? 'project' : 'pi')
  const all = plans.flatMap(plan => [
    ...candidatesOf(plan).map(candidate => {
      const { kind, filter, source } = candidate.item
      const by = kind === 'profile' ? filter.index : originOf(plan)
      const named = {
        name: candidate.name,
        id: source.id,
        source: source.type === 'local' ? source.path : filter.source,
        by,
      }
      return { named, fits: answersTo(candidate, word) }
    }),
    ...plan.loose.map(({ name, root }) => ({
      named: { name, id: root, source: root, by: originOf(plan) },
      fits: isAmong([name, root], word),
    })),
  ])
  // An entry whose path is gone has no item.
  const unplanned = options.entries
    .filter(({ source }) => plans[0]!.unplanned.includes(withoutCredentials(source)))
    .map(({ source, index }) => ({
      named: { name: identify(source).name, id: source, source, by: index },
      fits: isAmong([source, identify(source).name, basename(source).replace(/\.\w+$/, '')], word),
    }))
  const [first, second] = [...all, ...unplanned].filter(({ fits }) => fits).map(({ named }) => named)
  if (typeof first?.by === 'number' && typeof second?.by === 'number')
    throw new Error(`two entries are called "${word}"; give the source of the one that you mean, as the YAML has it`)
  if (first) return first
  const id = Object.keys(readLock(plans[0]!.location.lockFile)).find(each =>
    isAmong([each, each.slice(4), basename(each)], word),
  )
  if (id) return { name: id.slice(4), id, source: id, by: 'lock' }
  throw unknownPackage(
    word,
    [...all, ...unplanned].map(({ named }) => named.name),
  )
}
