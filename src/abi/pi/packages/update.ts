/** `/pi update [name]`: moves pins, and says from what to what. */
import { basename } from 'node:path'
import type { PackagePlan } from './resolve/assemble.ts'
import type { Item } from './sources/entries.ts'
import { readHistory } from './store/history.ts'
import { readLock, revision, type Pin } from './store/lock.ts'
import { movePins, type Move } from './store/pins.ts'
import { withProgress } from './store/progress.ts'
import { planProject } from './resolve/project.ts'
import { type CommandOptions, type CommandResult, planProfile } from './resolve/resolve.ts'
import { identify } from './sources/resources.ts'
import { withoutCredentials } from '../../common/url-credentials.ts'
import { packageRoot, storePath } from './store/store.ts'

interface Candidate {
  plan: PackagePlan
  item: Item
  /** What `/pi` calls it. */
  name: string
}

export async function update(wanted: string | undefined, options: CommandOptions): Promise<CommandResult> {
  const all = await candidates(options)
  const chosen = wanted ? all.filter(candidate => answersTo(candidate, wanted)) : all.filter(({ item }) => item.request)
  if (wanted && chosen.length === 0) {
    const known = all.length > 0 ? `listed are ${all.map(each => each.name).join(', ')}` : 'none is listed'
    throw new Error(`no package is called "${withoutCredentials(wanted)}"; ${known}`)
  }
  if (chosen.length === 0) return { text: 'Nothing to update: no listed package is pinned.' }

  const lines = chosen.flatMap(({ item, name }) => (item.request ? [] : `${name} has no pin: ${whyUnpinned(item)}.`))
  const moves: Move[] = []
  for (const [plan, group] of Map.groupBy(chosen, candidate => candidate.plan)) {
    const pinned = group.filter(({ item }) => item.request)
    if (pinned.length === 0) continue
    const requests = pinned.map(({ item }) => item.request!)
    const doing = `updating ${pinned.map(each => each.name).join(', ')}`
    const done = await withProgress(options.progress, doing, () => movePins(plan.location, requests, options.signal))
    lines.push(...done.map((move, index) => describe(pinned[index]!.name, move)))
    moves.push(...done)
  }
  const text = lines.join('\n')
  const reload = moves.some(move => move.moved)
  if (!reload && moves.some(move => move.error)) throw new Error(text)
  return { text, reload }
}

/** A project's packages count once they have pins, which they get only while it is trusted. */
async function candidates(options: CommandOptions): Promise<Candidate[]> {
  const profile = await planProfile(options)
  const project = await planProject(options.cwd, options.places)
  const pins = readLock(project.location.lockFile)
  project.items = project.items.filter(({ source }) => pins[source.id]?.source === source.canonical)
  return [profile, project].flatMap(plan => {
    const history = readHistory(plan.location)
    return plan.items.map(item => {
      const { source, root } = item
      if (source.type !== 'git') return { plan, item, name: source.type === 'npm' ? source.name : identify(root!).name }
      const folder = history[source.id]?.current
      const checkout = root ?? (folder && packageRoot(storePath(plan.location.home, folder), source))
      return { plan, item, name: checkout ? identify(checkout, basename(source.path)).name : basename(source.path) }
    })
  })
}

function answersTo({ item: { written, source }, name }: Candidate, wanted: string): boolean {
  const names = [name, written, source.id, source.canonical, source.type === 'git' ? basename(source.path) : name]
  return names.some(each => each.toLowerCase() === withoutCredentials(wanted).toLowerCase())
}

function whyUnpinned({ source, kind }: Item): string {
  if (source.type === 'local') return 'it is a local path, and /pi reload picks up its changes'
  return kind === 'pi' ? 'Pi installed it, so use pi update' : 'it is installed in the profile, so use dsh plugin add'
}

function describe(name: string, { request: { source }, from, to, error }: Move): string {
  if (!to) return `${name}: ${from ? `stays at ${revision(from)}` : 'is not installed'}, because ${error}.`
  if (!from) return `${name}: pinned at ${revision(to)}.`
  const changes = dependencyChanges(from, to, source.type === 'npm' ? source.name : undefined)
  const dependencies = changes.length > 0 ? ` Dependencies: ${changes.join(', ')}.` : ''
  if (revision(from) !== revision(to)) return `${name}: ${revision(from)} -> ${revision(to)}.${dependencies}`
  if (from.integrity !== to.integrity) {
    return `${name}: ${revision(to)} has new contents: ${from.integrity} -> ${to.integrity}.${dependencies}`
  }
  const asked = source.type === 'npm' ? source.wanted : source.ref
  const why = asked ? `the newest that "${asked}" in its entry allows` : 'the newest'
  return `${name}: stays at ${revision(to)}, ${why}.${dependencies}`
}

function dependencyChanges(from: Pin, to: Pin, own: string | undefined): string[] {
  return Object.keys({ ...from.tree, ...to.tree }).flatMap(path => {
    const [before, after] = [from.tree[path], to.tree[path]]
    const name = path.split('node_modules/').at(-1)
    if (path === `node_modules/${own}`) return []
    if (!before || !after) return `${name} ${(before ?? after)!.version} ${before ? 'removed' : 'added'}`
    if (before.version !== after.version) return `${name} ${before.version} -> ${after.version}`
    return before.integrity === after.integrity ? [] : `${name} ${after.version} has new contents`
  })
}
