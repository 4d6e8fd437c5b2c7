/** Holds Pi's loop at the two points where it waits for DSH, and knows when Pi has nothing left to do. */
import { addAbortListener } from 'node:events'

export type Stop = 'request' | 'turn-end'

export class Pace {
  private gate: { at: Stop; open(): void } | undefined
  /** Prompts, commands and runs that have not finished. */
  private busy = 0
  private waiters: (() => void)[] = []

  /** Where Pi waits, if it does. */
  get at(): Stop | undefined {
    return this.gate?.at
  }

  track<T>(work: Promise<T>): Promise<T> {
    this.busy++
    return work.finally(() => {
      this.busy--
      this.changed()
    })
  }

  /** Waits for `release`, or for `signal`. */
  async hold(at: Stop, signal: AbortSignal | undefined): Promise<void> {
    const { promise, resolve } = Promise.withResolvers<void>()
    const open = (): void => {
      this.gate = undefined
      resolve()
    }
    this.gate = { at, open }
    const listener = signal && addAbortListener(signal, open)
    this.changed()
    await promise
    listener?.[Symbol.dispose]()
  }

  release(): void {
    this.gate?.open()
  }

  /** Resolves when Pi waits for DSH or has nothing left to do. */
  async stopped(): Promise<void> {
    while (!this.gate && this.busy > 0) await new Promise<void>(resolve => this.waiters.push(resolve))
  }

  /** Lets Pi run until it wants a request or has nothing left to do. */
  async nextRequestOrRest(): Promise<void> {
    do {
      if (this.at === 'turn-end') this.release()
      await this.stopped()
    } while (this.at === 'turn-end')
  }

  private changed(): void {
    for (const resolve of this.waiters.splice(0)) resolve()
  }
}
