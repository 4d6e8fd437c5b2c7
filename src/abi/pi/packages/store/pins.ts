/** Decides which install of each npm and git entry runs: the pinned one, a new one, or the last one that loaded. */
import pLimit from 'p-limit'
import type { Problem } from '../../../protocol/packages.ts'
import { readHistory, writeHistory, type History, type Installed, type LockLocation } from './history.ts'
import { fingerprint, readLock, revision, writeLock, type Lock, type Pin } from './lock.ts'
import { withProgress, type Progress } from './progress.ts'
import type { InstallRequest, RemoteSource } from '../sources/source.ts'
import { folderName, isReady, openFolder, sweep } from './store.ts'
import { exclusively } from '../../../common/exclusively.ts'

export interface PinOutcome {
  ready?: Installed & { root: string; skippedScripts: string[] }
  problem?: Omit<Problem, 'package'>
  note?: string
}

interface PinFiles {
  lock: Lock
  history: History
}

const PARALLEL_INSTALLS = 3

/** Imported once: under jiti, a second import that overlaps the first gets a module that is not yet evaluated. */
let installer: Promise<typeof import('./install.ts')> | undefined

function signature({ source, allowScripts }: InstallRequest): string {
  return `${source.canonical}${allowScripts ? ' with scripts' : ''}`
}

/** The pin that binds `source`, if its entry has not changed since. */
export function pinFor(lock: Lock, source: RemoteSource): Pin | undefined {
  const pin = lock[source.id]
  return pin?.source === source.canonical ? pin : undefined
}

export function refuseIfFrozen({ frozen, lockFile }: LockLocation): void {
  if (frozen)
    throw new Error(`frozen is set, so ${lockFile} may not change; do this where the config lacks \`frozen: true\``)
}

function readPinFiles(location: LockLocation): PinFiles {
  return { lock: readLock(location.lockFile), history: readHistory(location) }
}

/** Lets `change` edit the location's files while no other process does. It may `save` early, to survive a kill. */
function edit<T>(location: LockLocation, change: (files: PinFiles, save: () => void) => Promise<T> | T): Promise<T> {
  return exclusively(location.home, location.lockFile, async () => {
    const files = readPinFiles(location)
    let saved = JSON.stringify(files.lock)
    const save = () => {
      writeHistory(location, files.history)
      if (JSON.stringify(files.lock) === saved) return
      refuseIfFrozen(location)
      try {
        writeLock(location.lockFile, files.lock)
      } catch (cause) {
        const { code } = cause as NodeJS.ErrnoException
        throw new Error(`${location.lockFile} cannot be written (${code}); make its folder writable`, { cause })
      }
      saved = JSON.stringify(files.lock)
    }
    const result = await change(files, save)
    save()
    return result
  })
}

function open(
  location: LockLocation,
  { source }: InstallRequest,
  installed: Installed | undefined,
): PinOutcome['ready'] {
  const opened = installed && openFolder(location.home, installed.folder, source)
  return opened && { ...installed, ...opened }
}

/** The outcome for `request` when it needs no install. Notes in `history` what it learns. */
function lookUp(location: LockLocation, request: InstallRequest, { lock, history }: PinFiles): PinOutcome | undefined {
  const { id } = request.source
  const entry = signature(request)
  const record = (history[id] ??= {})
  const { good, rejected } = record
  if (
    !location.frozen &&
    good &&
    rejected?.entry === entry &&
    lock[id] &&
    fingerprint(lock[id]) === fingerprint(good.pin)
  ) {
    const ready = open(location, request, good)
    const message = `${rejected.revision} did not load, so the previous version, ${revision(good.pin)}, is in use; /pi update tries again${rejected.reason ? `. The cause: ${rejected.reason}` : ''}`
    // An entry that asks for something else stays wrong until it is edited. A failed update is told once.
    if (ready && good.entry !== entry) return { ready, problem: { severity: 'error', message } }
    if (ready && rejected.told) return { ready, note: message }
    rejected.told = true
    if (ready) return { ready, problem: { severity: 'warning', message } }
  }
  delete record.rejected
  const pin = pinFor(lock, request.source)
  const ready =
    pin && open(location, request, { pin, entry, folder: folderName(request.source, pin, request.allowScripts) })
  if (!ready) return undefined
  record.current = ready.folder
  return { ready }
}

async function installAndPin(
  location: LockLocation,
  request: InstallRequest,
  files: PinFiles,
  pinned?: Pin,
  signal?: AbortSignal,
) {
  const { install } = await (installer ??= import('./install.ts'))
  const options = { profile: location.profile, allowScripts: request.allowScripts, signal }
  const { pin, folder } = await install(location.home, request.source, pinned, options)
  const { id } = request.source
  files.lock[id] = pin
  files.history[id] = { current: folder, good: files.history[id]?.good }
  return { pin, folder, entry: signature(request) }
}

/**
 * One outcome for each request. With nothing missing it takes no lock and starts no program.
 * The pins of other packages stay, since an entry may be gone only for a while. Throws if the lock is damaged.
 */
export async function providePins(
  location: LockLocation,
  requests: InstallRequest[],
  progress: Progress,
): Promise<Map<InstallRequest, PinOutcome>> {
  const outcomes = new Map<InstallRequest, PinOutcome>()
  const unpinned: PinOutcome = {
    problem: {
      severity: 'error',
      message: `has no pin in ${location.lockFile}, and frozen is set; pin it where the config lacks \`frozen: true\`, and copy that file`,
    },
  }
  const survey = (files: PinFiles) =>
    requests.filter(request => {
      const outcome =
        location.frozen && !pinFor(files.lock, request.source) ? unpinned : lookUp(location, request, files)
      if (outcome) outcomes.set(request, outcome)
      return !outcome
    })
  const files = readPinFiles(location)
  const before = JSON.stringify(files)
  const missing = survey(files)
  if (missing.length > 0 || JSON.stringify(files) !== before) {
    const names = missing.map(request => request.source.canonical).join(', ')
    await withProgress(progress, names ? `installing ${names}` : 'waiting for an install in another process', () =>
      edit(location, (fresh, save) =>
        pLimit(PARALLEL_INSTALLS).map(survey(fresh), async request => {
          const { id } = request.source
          const pinned = fresh.lock[id]
          try {
            const installed = await installAndPin(location, request, fresh, pinFor(fresh.lock, request.source))
            save()
            outcomes.set(request, { ready: open(location, request, installed) })
          } catch (error) {
            if (pinned) fresh.lock[id] = pinned
            else delete fresh.lock[id]
            const ready = location.frozen ? undefined : open(location, request, fresh.history[id]?.good)
            const fallback = ready ? `. The previous version, ${revision(ready.pin)}, is in use` : ''
            const message = `could not be installed: ${(error as Error).message}${fallback}`
            outcomes.set(request, { ready, problem: { severity: 'error', message } })
          }
        }),
      ),
    )
  }
  await sweep(location.home)
  return outcomes
}

export interface Loaded {
  id: string
  installed: Installed
  failed: boolean
  reason?: string
}

/** Remembers the installs that loaded, and goes back to the last good one for the others. True if any went back. */
export async function settlePins(location: LockLocation, loads: Loaded[]): Promise<boolean> {
  const isNews = (history: History, { id, installed, failed }: Loaded) => {
    const { good } = history[id] ?? {}
    if (failed)
      return (
        !location.frozen &&
        good !== undefined &&
        good.folder !== installed.folder &&
        isReady(location.home, good.folder)
      )
    return good?.folder !== installed.folder || good.entry !== installed.entry
  }
  const known = readHistory(location)
  if (!loads.some(load => isNews(known, load))) return false
  const rolledBack = await edit(location, ({ lock, history }) => {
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
  await sweep(location.home)
  return rolledBack
}

export interface Move {
  request: InstallRequest
  from?: Pin
  to?: Pin
  /** Whether other files now run. */
  moved?: boolean
  error?: string
}

/** Resolves each request afresh and pins the result. A request that fails keeps its pin. */
export function movePins(location: LockLocation, requests: InstallRequest[], signal: AbortSignal): Promise<Move[]> {
  refuseIfFrozen(location)
  return edit(location, async (files, save) => {
    const moves = requests.map((request): Move => ({ request, from: files.lock[request.source.id] }))
    await pLimit(PARALLEL_INSTALLS).map(moves, async move => {
      try {
        const before = files.history[move.request.source.id]?.current
        const { pin, folder } = await installAndPin(location, move.request, files, undefined, signal)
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

/** Gives `to` the pins that `from` has for `ids`, with what is known of them. */
export function copyPins(from: LockLocation, to: LockLocation, ids: string[]): Promise<void> {
  const given = readPinFiles(from)
  return edit(to, ({ lock, history }) => {
    for (const id of ids.filter(each => given.lock[each])) {
      lock[id] = given.lock[id]!
      history[id] = { ...history[id], ...given.history[id], rejected: undefined }
    }
  })
}

export async function dropPin(location: LockLocation, id: string): Promise<void> {
  await edit(location, ({ lock, history }) => {
    delete lock[id]
    delete history[id]
  })
  await sweep(location.home)
}
