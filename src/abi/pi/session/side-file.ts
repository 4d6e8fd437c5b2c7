/**
 * The side file of a DSH session: a Pi session file at `<home>/sessions/<DSH session id>.jsonl`.
 * Its header has `pi2dsh: 1`, the version of our additions, and an entry that mirrors DSH's log has a `dsh` key.
 */
import { copyFileSync, existsSync, readFileSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import { pi } from '../../../vendor/pi.ts'
import type { Pi } from '../../../vendor/types.ts'
import { replaceFile } from '../../common/replace.ts'
import type { SessionInfo } from '../../protocol/api.ts'
import type { PiHost } from '../host.ts'

const VERSION = 1

/** `dshEdited` marks an entry whose content is not what DSH logged under that key. */
export type Entry = Pi.SessionEntry & { dsh?: string; dshEdited?: true }

export const sideFileOf = (host: PiHost, id: string): string =>
  join(host.options.places.home, 'sessions', `${encodeURIComponent(id)}.jsonl`)

/** The DSH session whose side file `path` is. */
export function sessionIdOf(host: PiHost, path: string): string | undefined {
  const id = decodeURIComponent(basename(path, '.jsonl'))
  return sideFileOf(host, id) === path ? id : undefined
}

interface Contents {
  header: (Pi.SessionHeader & { pi2dsh?: number }) | undefined
  entries: Entry[]
  damagedLines: number
}

function parseLine(line: string): Pi.FileEntry | undefined {
  try {
    const value = JSON.parse(line) as Pi.FileEntry | null
    const whole = typeof value?.type === 'string' && typeof value.id === 'string'
    return whole && (value.type !== 'message' || value.message?.role) ? value : undefined
  } catch {
    return undefined
  }
}

function read(file: string): Contents {
  const contents: Contents = { header: undefined, entries: [], damagedLines: 0 }
  if (!existsSync(file)) return contents
  for (const line of readFileSync(file, 'utf8').split('\n')) {
    if (!line.trim()) continue
    const value = parseLine(line.trim())
    if (!value) contents.damagedLines++
    else if (value.type === 'session') contents.header ??= value
    else contents.entries.push(value)
  }
  return contents
}

/** An entry whose parent was on a lost line would hide everything before it. */
function rechain(entries: Entry[]): Entry[] {
  const ids = new Set(entries.map(entry => entry.id))
  return entries.map((entry, index) =>
    entry.parentId === null || ids.has(entry.parentId) ? entry : { ...entry, parentId: entries[index - 1]?.id ?? null },
  )
}

/** The parent's entries up to the first one for something that the fork's log does not hold. */
function inherited(entries: Entry[], keys: string[]): Entry[] {
  const shared = new Set(keys)
  // Answers and results have keys such as `2.1`, which a fork's own turns use again. Message ids are never reused.
  const lastShared = entries.findLastIndex(({ dsh }) => dsh && shared.has(dsh) && !/^\d+\.\d/.test(dsh))
  const end = entries.findIndex(({ dsh }, index) => index > lastShared && dsh && !shared.has(dsh))
  return end < 0 ? entries : entries.slice(0, end)
}

/** Opens the session's side file, after creating or repairing it. `seed` gives the first entries of a new one. */
export function openSideFile(
  host: PiHost,
  info: SessionInfo,
  seed?: { entries: Entry[]; parentSession?: string },
): Pi.SessionManager {
  const file = sideFileOf(host, info.id)
  const isNew = !existsSync(file)
  const contents = read(file)
  if ((contents.header?.pi2dsh ?? VERSION) > VERSION) {
    throw new Error(`${file} was written by a newer @pi2dsh/plugin; upgrade the plugin to use this session`)
  }
  if (contents.damagedLines > 0) {
    const copy = `${file}.${Date.now()}.damaged`
    copyFileSync(file, copy)
    const message = `${file} had ${contents.damagedLines} unreadable line(s). The other entries are kept, and the original is ${copy}.`
    host.report(message, { severity: 'warning' })
  }
  if (!contents.header || contents.damagedLines > 0) {
    const parentSession = seed?.parentSession ?? (info.parent && sideFileOf(host, info.parent))
    if (isNew && seed) contents.entries = seed.entries
    else if (isNew && parentSession) contents.entries = inherited(read(parentSession).entries, info.keys)
    const header = contents.header ?? {
      type: 'session',
      version: pi.CURRENT_SESSION_VERSION,
      id: info.id,
      timestamp: new Date().toISOString(),
      cwd: host.cwd,
      parentSession,
      pi2dsh: VERSION,
    }
    const lines = [header, ...rechain(contents.entries)].map(line => `${JSON.stringify(line)}\n`)
    replaceFile(file, lines.join(''), { isPrivate: true })
  }
  return pi.SessionManager.open(file, dirname(file), host.cwd)
}
