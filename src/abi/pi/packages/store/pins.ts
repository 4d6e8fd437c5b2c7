/** Decides which install of each npm and git entry runs: the pinned one, a new one, or the last one that loaded. */
import type { Problem } from '../../../protocol/packages.ts'
import { readHistory, writeHistory, type History, type Installed, type Site } from './history.ts'
import { fingerprint, readLock, revision, writeLock, type Lock, type Pin } from './lock.ts'
import { withProgress, type Progress } from './progress.ts'
import type { RemoteSource } from '../sources/source.ts'
import { exclusively, folderName, isReady, openFolder, sweep } from './store.ts'

export interface Want {
  source: RemoteSource
  allowScripts: boolean
}

export interface Outcome {
  ready?: Installed & { root: string; skippedScripts: string[] }
  problem?: Omit<Problem, 'package'>
  note?: string
}

interface Books {
  lock: Lock
  history: History
}

const PARALLEL_INSTALLS = 3

/** Imported once: under jiti, a second import that overlaps the first gets a module that is not yet evaluated. */
let installer: Promise<typeof import('./install.ts')> | undefined

function signature({ source, allowScripts }: Want): string {
  return `${source.canonical}${allowScripts ? ' with scripts' : ''}`
}

/** The pin that binds `source`, if its entry has not changed since. */
export function pinFor(lock: Lock, source: RemoteSource): Pin | undefined {
  const pin = lock[source.id]
  return pin?.source === source.canonical ? pin : undefined
}

function readBooks(site: Site): Books {
  return { lock: readLock(site.lockFile), history: readHistory(site) }
}

/** Lets `change` edit the site's files while no other process does. It may `save` early, to survive a kill. */
function edit<T>(site: Site, change: (books: Books, save: () => void) => Promise<T> | T): Promise<T> {
  return exclusively(site.home, site.lockFile, async () => {
    const books = readBooks(site)
    let saved = JSON.stringify(books.lock)
    const save = () => {
      writeHistory(site, books.history)
      if (JSON.stringify(books.lock) === saved) return
      try {
        writeLock(site.lockFile, books.lock)
      } catch (cause) {
        const { code } = cause as NodeJS.ErrnoException
        throw new Error(`${site.lockFile} cannot be written (${code}); make its folder writable`, { cause })
      }
      saved = JSON.stringify(books.lock)
    }
    const result = await change(books, save)
    save()
    return result
  })
}

function open(site: Site, { source }: Want, installed: Installed | undefined): Outcome['ready'] {
  const opened = installed && openFolder(site.home, installed.folder, source)
  return opened && { ...installed, ...opened }
}

/** The outcome for `want` when it needs no install. Notes in `history` what it learns. */
function lookUp(site: Site, want: Want, { lock, history }: Books): Outcome | undefined {
  const { id } = want.source
  const entry = signature(want)
  const record = (history[id] ??= {})
  const { good, rejected } = record
  if (good && rejected?.entry === entry && lock[id] && fingerprint(lock[id]) === fingerprint(good.pin)) {
    const ready = open(site, want, good)
    const message = `${rejected.revision} did not load, so the previous version, ${revision(good.pin)}, is in use; /pi update tries again${rejected.reason ? `. The cause: ${rejected.reason}` : ''}`
    // An entry that asks for something else stays wrong until it is edited. A failed update is told once.
    if (ready && good.entry !== entry) return { ready, problem: { severity: 'error', message } }
    if (ready && rejected.told) return { ready, note: message }
    rejected.told = true
    if (ready) return { ready, problem: { severity: 'warning', message } }
  }
  delete record.rejected
  const pin = pinFor(lock, want.source)
  const ready = pin && open(site, want, { pin, entry, folder: folderName(want.source, pin, want.allowScripts) })
  if (!ready) return undefined
  record.current = ready.folder
  return { ready }
}

async function installAndPin(site: Site, want: Want, books: Books, pinned?: Pin, signal?: AbortSignal) {
  const { install } = await (installer ??= import('./install.ts'))
  const options = { profile: site.profile, allowScripts: want.allowScripts, signal }
  const { pin, folder } = await install(site.home, want.source, pinned, options)
  const { id } = want.source
  books.lock[id] = pin
  books.history[id] = { current: folder, good: books.history[id]?.good }
  return { pin, folder, entry: signature(want) }
}

async function inParallel<T>(items: T[], task: (item: T) => Promise<void>): Promise<void> {
  const queue = items.values()
  const work = async () => {
    for (const item of queue) await task(item)
  }
  await Promise.all(Array.from({ length: PARALLEL_INSTALLS }, work))
}

/**
 * One outcome for each want. With nothing missing it takes no lock and starts no program.
 * When `complete`, the wants are all that the site lists, and other pins are dropped. Throws if the lock is damaged.
 */
export async function providePins(
  site: Site,
  wants: Want[],
  complete: boolean,
  progress: Progress,
): Promise<Map<Want, Outcome>> {
  const outcomes = new Map<Want, Outcome>()
  const survey = (books: Books) => {
    for (const id of complete ? Object.keys({ ...books.lock, ...books.history }) : []) {
      if (wants.some(want => want.source.id === id)) continue
      delete books.lock[id]
      delete books.history[id]
    }
    return wants.filter(want => {
      const outcome = lookUp(site, want, books)
      if (outcome) outcomes.set(want, outcome)
      return !outcome
    })
  }
  const books = readBooks(site)
  const before = JSON.stringify(books)
  const missing = survey(books)
  if (missing.length > 0 || JSON.stringify(books) !== before) {
    const names = missing.map(want => want.source.canonical).join(', ')
    await withProgress(progress, names ? `installing ${names}` : 'waiting for an install in another process', () =>
      edit(site, (fresh, save) =>
        inParallel(survey(fresh), async want => {
          const { id } = want.source
          const pinned = fresh.lock[id]
          try {
            const installed = await installAndPin(site, want, fresh, pinFor(fresh.lock, want.source))
            save()
            outcomes.set(want, { ready: open(site, want, installed) })
          } catch (error) {
            if (pinned) fresh.lock[id] = pinned
            else delete fresh.lock[id]
            const ready = open(site, want, fresh.history[id]?.good)
            const fallback = ready ? `. The previous version, ${revision(ready.pin)}, is in use` : ''
            const message = `could not be installed: ${(error as Error).message}${fallback}`
            outcomes.set(want, { ready, problem: { severity: 'error', message } })
          }
        }),
      ),
    )
  }
  await sweep(site.home)
  return outcomes
}

export interface Loaded {
  id: string
  installed: Installed
  failed: boolean
  reason?: string
}

/** Remembers the installs that loaded, and goes back to the last good one for the others. True if any went back. */
export async function settlePins(site: Site, loads: Loaded[]): Promise<boolean> {
  const isNews = (history: History, { id, installed, failed }: Loaded) => {
    const { good } = history[id] ?? {}
    if (failed) return good !== undefined && good.folder !== installed.folder && isReady(site.home, good.folder)
    return good?.folder !== installed.folder || good.entry !== installed.entry
  }
  const known = readHistory(site)
  if (!loads.some(load => isNews(known, load))) return false
  const rolledBack = await edit(site, ({ lock, history }) => {
    const news = loads.filter(load => isNews(history, load))
    for (const { id, installed, failed, reason } of news) {
      const record = history[id]
      // Another process has moved the pin since this one started.
      if (record?.current !== installed.folder) continue
      const { pin, folder, entry } = installed
      if (failed) {
        lock[id] = record.good!.pin
        history[id] = {
          current: record.good!.folder,
          good: record.good,
          rejected: { entry, revision: revision(pin), reason },
        }
      } else {
        record.good = { pin, folder, entry }
      }
    }
    return news.some(load => load.failed)
  })
  await sweep(site.home)
  return rolledBack
}

export interface Move {
  want: Want
  from?: Pin
  to?: Pin
  /** Whether other files now run. */
  moved?: boolean
  error?: string
}

/** Resolves each want afresh and pins the result. A want that fails keeps its pin. */
export function movePins(site: Site, wants: Want[], signal: AbortSignal): Promise<Move[]> {
  return edit(site, async (books, save) => {
    const moves = wants.map((want): Move => ({ want, from: books.lock[want.source.id] }))
    await inParallel(moves, async move => {
      try {
        const before = books.history[move.want.source.id]?.current
        const { pin, folder } = await installAndPin(site, move.want, books, undefined, signal)
        save()
        move.to = pin
        move.moved = folder !== before
      } catch (error) {
        move.error = (error as Error).message
      }
    })
    return moves
  })
}
