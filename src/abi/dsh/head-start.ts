/**
 * Lets the extension process import Pi while DSH boots. That is well before DSH hands over the config,
 * so each start leaves an empty file that tells the next one whether this profile has packages.
 */
import { existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'
import { piRoot } from '../../vendor/locate.ts'
import { defaultDataDir, headStartNote } from '../files/home.ts'
import { dropEarly, launchEarly } from './launch.ts'

export function takeHeadStart(): void {
  const home = defaultDataDir()
  try {
    if (existsSync(headStartNote(home))) launchEarly({ piRoot: piRoot(), cwd: process.cwd(), home })
  } catch {
    // A throw would stop DSH's boot. The ordinary start meets the same trouble, and reports it.
  }
}

export function planHeadStart(home: string, wanted: boolean): void {
  const note = headStartNote(home)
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
