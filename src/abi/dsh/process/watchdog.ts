/** Notices that an extension process has stopped turning its event loop, and whose code holds it. */

/** Pi and the bridge get at least this long, so that a slow machine with small limits blames no package. */
const OWN_WORK_MS = 60_000

export interface Watched {
  ping(): Promise<unknown>
  /** The package whose code is running. */
  running(): string | undefined
  /** How long a package may block at this point. */
  limitMs(): number
  onBlocked(name: string | undefined, limitMs: number): void
}

/**
 * While a ping is unanswered, each tick is charged to the package that is running. Ticks are counted instead of time,
 * so the hours that a machine sleeps cost one tick. Returns the function that ends the watch.
 */
export function watch(watched: Watched, shortestLimitMs: number): () => void {
  const tickMs = Math.min(Math.max(shortestLimitMs / 8, 25), 5000)
  let charged: Map<string | undefined, number> | undefined
  const timer = setInterval(() => {
    if (!charged) {
      charged = new Map()
      const answered = (): void => (charged = undefined)
      return void watched.ping().then(answered, answered)
    }
    const name = watched.running()
    const blockedMs = (charged.get(name) ?? 0) + tickMs
    const limitMs = name ? watched.limitMs() : Math.max(watched.limitMs(), OWN_WORK_MS)
    charged.set(name, blockedMs)
    if (blockedMs >= limitMs) watched.onBlocked(name, limitMs)
  }, tickMs).unref()
  return () => clearInterval(timer)
}
