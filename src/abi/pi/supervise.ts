/** Knows which package's code is running, and puts a time limit on it. */
import { AsyncLocalStorage, createHook } from 'node:async_hooks'
import { writeSync } from 'node:fs'
import { setImmediate } from 'node:timers'
import { MARKER_FD } from '../protocol/supervision.ts'

const running = new AsyncLocalStorage<string | undefined>()

/** The package that started the current chain of calls, timers included. */
export const currentPackage = (): string | undefined => running.getStore()

let marked: string | undefined
let clearing = false

/** Writes only when the package changes, which keeps a long chain of one package's promises cheap. */
function mark(name: string | undefined): void {
  if (name === marked) return
  marked = name
  try {
    writeSync(MARKER_FD, `${name ?? ''}\n`, 0)
  } catch {
    // A package has closed the descriptor. A fault is then reported without a name, or with an old one.
  }
  if (!name || clearing) return
  clearing = true
  // This callback belongs to no package, so an idle process blames none.
  running.run(undefined, () => setImmediate(() => (clearing = false)))
}

/** From now on the marker follows every timer, promise and I/O callback to the package that set it up. */
export function markCallbacks(): void {
  createHook({ before: () => mark(running.getStore()) }).enable()
}

export function runAs<T>(name: string | undefined, work: () => T): T {
  const outer = marked
  mark(name)
  try {
    return running.run(name, work)
  } finally {
    mark(outer)
  }
}

let openWaits = 0
let waitBegan = 0
let waited = 0

/** A clock that stands still while a package waits for the user. */
const workingTime = (): number => (openWaits > 0 ? waitBegan : performance.now()) - waited

/** Keeps the time until `wait` settles out of every time limit. */
export async function waitingForUser<T>(wait: Promise<T>): Promise<T> {
  if (openWaits++ === 0) waitBegan = performance.now()
  try {
    return await wait
  } finally {
    if (--openWaits === 0) waited += performance.now() - waitBegan
  }
}

let openWork = 0

/** Whether a handler or a load is unfinished, or a package waits for the user. */
export const isBusy = (): boolean => openWaits + openWork > 0

export class TimeLimitError extends Error {}

/** Rejects with a TimeLimitError that names `setting`, if any, when `work` takes longer than `ms`. The work itself goes on. */
export async function limited<T>(work: T | PromiseLike<T>, ms: number, setting?: string): Promise<T> {
  if (typeof (work as PromiseLike<T> | undefined)?.then !== 'function') return work
  const deadline = workingTime() + ms
  let timer: NodeJS.Timeout | undefined
  const expiry = new Promise<never>((_, reject) => {
    const check = (): void => {
      const left = deadline - workingTime()
      if (left > 0) timer = setTimeout(check, Math.max(left, 20))
      else
        reject(new TimeLimitError(`no answer within ${ms} ms${setting ? `; raise ${setting} if it needs longer` : ''}`))
    }
    check()
  })
  openWork++
  try {
    return await Promise.race([work, expiry])
  } finally {
    openWork--
    clearTimeout(timer)
  }
}
