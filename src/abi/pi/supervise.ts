/** Knows which package's code is running, and puts a time limit on it. */
import { AsyncLocalStorage } from 'node:async_hooks'

const running = new AsyncLocalStorage<string | undefined>()

/** The package that started the current chain of calls, timers included. */
export const currentPackage = (): string | undefined => running.getStore()

export const runAs = <T>(name: string | undefined, work: () => T): T => running.run(name, work)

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

export class TimeLimitError extends Error {}

/** Rejects with a TimeLimitError that names `setting` when `work` takes longer than `ms`. The work itself goes on. */
export async function limited<T>(work: T | PromiseLike<T>, ms: number, setting: string): Promise<T> {
  if (typeof (work as PromiseLike<T> | undefined)?.then !== 'function') return work
  const deadline = workingTime() + ms
  let timer: NodeJS.Timeout | undefined
  const expiry = new Promise<never>((_, reject) => {
    const check = (): void => {
      const left = deadline - workingTime()
      if (left > 0) timer = setTimeout(check, Math.max(left, 20))
      else reject(new TimeLimitError(`no answer within ${ms} ms; raise ${setting} if it needs longer`))
    }
    check()
  })
  try {
    return await Promise.race([work, expiry])
  } finally {
    clearTimeout(timer)
  }
}
