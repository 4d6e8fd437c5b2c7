/** `/pi inspect`: reports on a spec, and leaves the lock file and the store as they are. */
import type { CommandOptions } from '../commands.ts'
import { fetchSource } from '../install.ts'
import { openSnapshot } from '../snapshot-check.ts'
import { withoutCredentials } from '../source.ts'
import { understand } from '../spec.ts'
import { folderName, openFolder, packageRoot, withScratch } from '../store.ts'
import { buildReport, type Report } from './report.ts'

export async function inspect(text: string, options: CommandOptions): Promise<{ report: Report; origin: string }> {
  const { places, signal } = options
  const { source, name, root, pin, origin } = await understand(text, options)
  const subject = { source: withoutCredentials(text), type: source.type, name, pin }
  if (root || source.type === 'local') {
    const snapshot = await openSnapshot(root!, places.home)
    if (snapshot) subject.type = snapshot.local ? 'local' : 'npm'
    const files = { root: snapshot?.root ?? root!, name: snapshot?.name ?? name }
    return { origin, report: await buildReport({ ...subject, ...files }, signal) }
  }
  const stored = pin && openFolder(places.home, folderName(source, pin, false), source)
  if (stored) return { origin, report: await buildReport({ ...subject, root: stored.root }, signal) }
  return withScratch(places.home, async scratch => {
    const fetched = await fetchSource(source, scratch, pin, { profile: places.profile, allowScripts: false, signal })
    return {
      origin,
      report: await buildReport({ ...subject, pin: fetched, root: packageRoot(scratch, source) }, signal),
    }
  })
}
