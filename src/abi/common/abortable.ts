import { addAbortListener } from 'node:events'

/** Stops waiting for `work` when `signal` aborts, so that a cancelled turn never waits for a package. */
export function abortable<T>(work: Promise<T>, signal: AbortSignal): Promise<T> {
  return new Promise((resolve, reject) => {
    const listener = addAbortListener(signal, () => reject(new Error('the turn was cancelled')))
    work.then(resolve, reject).finally(() => listener[Symbol.dispose]())
  })
}
