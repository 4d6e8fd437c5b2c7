/** `/pi search`: asks the user's own registry, through their npm, for packages with Pi's keyword. */
import * as z from 'zod'
import type { Answer, Found } from '../../protocol/packages.ts'
import { GRADES } from './grades.ts'
import { printable } from './inspect/text.ts'
import type { CommandOptions } from './resolve/resolve.ts'
import { searchRegistry } from './sources/npm.ts'
import { withScratch } from './store/store.ts'

const KEYWORD = 'pi-package'
const MOST = 20

const results = z.array(
  z.object({
    name: z.string(),
    version: z.string(),
    description: z.string().catch(''),
    keywords: z.array(z.string()).or(z.string()).optional().catch(undefined),
  }),
)

export async function search(words: string[], { places, signal }: CommandOptions): Promise<Answer<Found[]>> {
  const options = { profile: places.profile, allowScripts: false, signal }
  const output = await withScratch(places.home, folder =>
    searchRegistry(folder, [`keywords:${KEYWORD}`, ...words], options),
  )
  const data = results
    .parse(JSON.parse(output))
    // Some registries take the keyword for one more word.
    .filter(({ keywords }) => keywords?.includes(KEYWORD) ?? true)
    .slice(0, MOST)
    .map(({ name, version, description }) => ({
      name,
      version,
      description: description.slice(0, 300),
      grade: Object.hasOwn(GRADES, name) ? GRADES[name] : undefined,
    }))
  if (data.length === 0) return { text: `Your registry has no package with the keyword ${KEYWORD} that fits.`, data }
  const lines = data.flatMap(({ name, version, description, grade }) => [
    `${name} ${version}${grade ? ` (tested at ${grade.version}: ${grade.grade})` : ''}`,
    ...(description ? [`  ${description}`] : []),
  ])
  return {
    text: [...lines.map(printable), '', '/pi inspect <name> reviews one, and /pi add <name> installs it.'].join('\n'),
    data,
  }
}
