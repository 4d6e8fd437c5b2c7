/**
 * What can be done while DSH boots. That is well before DSH hands over the config, so each start leaves empty files that
 * tell the next one what this profile wants.
 */
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { enableCompileCache } from 'node:module'
import { dirname } from 'node:path'
import { piRoot } from '../../vendor/locate.ts'
import { compileCacheDir, defaultDataDir, headStartNote } from '../files/home.ts'
import type { Host } from './host.ts'
import { dropEarly, launchEarly } from './launch.ts'

const compileCacheNote = (home: string): string => `${headStartNote(home)}.compile-cache`

export function takeHeadStart(): void {
  const home = defaultDataDir()
  try {
    if (existsSync(compileCacheNote(home))) enableCompileCache(compileCacheDir(home))
    if (existsSync(headStartNote(home))) launchEarly({ piRoot: piRoot(), cwd: process.cwd(), home })
  } catch {
    // A throw would stop DSH's boot. The ordinary start meets the same trouble, and reports it.
  }
}

export function planHeadStart({ places: { home }, hasPackages, profile }: Host): void {
  if (!hasPackages) dropEarly()
  keepNote(headStartNote(home), hasPackages)
  // A headless DSH boots for every turn. One that keeps running would gain once, and hold the cache in memory for good.
  keepNote(compileCacheNote(home), profile === 'headless')
}

function keepNote(note: string, wanted: boolean): void {
  if (wanted === existsSync(note)) return
  try {
    if (!wanted) return rmSync(note)
    mkdirSync(dirname(note), { recursive: true })
    writeFileSync(note, '')
  } catch {
    // A wrong note only costs time.
  }
}
