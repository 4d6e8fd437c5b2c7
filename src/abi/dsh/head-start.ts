/**
 * Lets the extension process import Pi while DSH boots. That is well before DSH hands over the config,
 * so each start leaves an empty file that tells the next one whether this profile has packages.
 */
import { hash } from 'node:crypto'
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { pluginRoot } from '../../manifest.ts'
import { piRoot } from '../../vendor/locate.ts'
import { defaultDataDir } from '../files/home.ts'
import { dropEarly, launchEarly } from './launch.ts'

/** Each profile has its own copy of the plugin. */
const noteIn = (home: string): string => join(home, 'head-start', hash('sha256', pluginRoot))

export function takeHeadStart(): void {
  const home = defaultDataDir()
  try {
    if (existsSync(noteIn(home))) launchEarly({ piRoot: piRoot(), cwd: process.cwd(), home })
  } catch {
    // A throw would stop DSH's boot. The ordinary start meets the same trouble, and reports it.
  }
}

export function planHeadStart(home: string, wanted: boolean): void {
  const note = noteIn(home)
  if (!wanted) dropEarly()
  if (wanted === existsSync(note)) return
  try {
    if (!wanted) return rmSync(note)
    mkdirSync(dirname(note), { recursive: true })
    writeFileSync(note, '')
  } catch {
    // A wrong note only costs time.
  }
}
