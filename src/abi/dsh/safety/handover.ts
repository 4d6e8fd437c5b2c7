/** Covers the time between two activations of the plugin, when a running turn would call tools with no guard. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { Pool } from '../process/pool.ts'

/** If no activation has followed this long after the last one ended, the plugin was removed or turned off. */
const SUCCESSOR_MS = 5000

const RECHECK_MS = 50

/**
 * Until the next activation has begun, each tool call waits and is then denied: its listeners were
 * chosen before the new guards existed. The root context outlives the plugin, so the listener removes itself.
 */
export function holdCallsUntilSuccessor({ root }: Context, pool: Pool, stopped: Promise<void>): void {
  let expired = false
  const over = (): boolean => expired || (root.get('pi2dsh')?.pool ?? pool) !== pool
  let remove: () => void
  try {
    remove = root.on('tools/pre-execute', async ({ signal }, next) => {
      if (over()) return next()
      while (!over() && !signal.aborted) await sleep(RECHECK_MS)
      return { kind: 'deny', reason: 'the Pi packages that check tool calls were restarting; make the call again' }
    })
  } catch {
    // DSH itself is stopping, and takes no new listener.
    return
  }
  const expire = (): void => {
    expired = true
    remove()
  }
  void stopped.then(() => setTimeout(expire, SUCCESSOR_MS).unref())
}
