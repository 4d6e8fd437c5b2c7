/**
 * What can be done while DSH boots. That is well before DSH hands over the config, so each start leaves notes that
 * tell the next one what this profile wants.
 */
import { existsSync, readFileSync, rmSync } from 'node:fs'
import { enableCompileCache } from 'node:module'
import { piRoot } from '../../../vendor/locate.ts'
import { compileCacheDir, defaultDataDir, headStartNote } from '../../common/home.ts'
import { replaceFile } from '../../common/replace.ts'
import type { Host } from '../main.ts'
import { dropEarly, launchEarly } from './launch.ts'
import { ownNode } from './node.ts'

const compileCacheNote = (home: string): string => `${headStartNote(home)}.compile-cache`

export function takeHeadStart(): void {
  const home = defaultDataDir()
  try {
    if (existsSync(compileCacheNote(home))) enableCompileCache(compileCacheDir(home))
    const note = readNote(headStartNote(home))
    // The note names the Node, unless that is DSH's own.
    const node = note === '' ? ownNode : note
    if (node) launchEarly({ node, piRoot: piRoot(), cwd: process.cwd(), home })
  } catch {
    // A throw would stop DSH's boot. The ordinary start meets the same trouble, and reports it.
  }
}

export function planHeadStart({ places: { home }, hasPackages, profile, pool }: Host): void {
  if (!hasPackages) dropEarly()
  const finding = hasPackages ? pool.node() : Promise.resolve(undefined)
  // The ordinary start reports that there is no Node.
  void finding
    .catch(() => undefined)
    .then(node => keepNote(headStartNote(home), node && (node === ownNode ? '' : node)))
  // A headless DSH boots for every turn. One that keeps running would gain once, and hold the cache in memory for good.
  keepNote(compileCacheNote(home), profile === 'headless' ? '' : undefined)
}

const readNote = (note: string): string | undefined => (existsSync(note) ? readFileSync(note, 'utf8') : undefined)

function keepNote(note: string, text: string | undefined): void {
  try {
    if (text === readNote(note)) return
    if (text === undefined) rmSync(note)
    else replaceFile(note, text)
  } catch {
    // A wrong note only costs time.
  }
}
