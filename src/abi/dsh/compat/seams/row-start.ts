/** Off-contract: waits for another row from inside a row's own start, where the loader's `await` would never end. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'

interface Row {
  options: { name: string }
  /** Private: its module is being imported. */
  _initTask?: Promise<void>
  fiber?: { state: number }
}

/** Cordis's states before this one are pending and loading. */
const ACTIVE = 2
const RECHECK_MS = 20

/** Resolves once each row of the module `name` runs, has failed or is off. */
export async function rowStarted(ctx: Context, name: string, signal: AbortSignal): Promise<void> {
  const loader = ctx.get('loader') as { entries(): Iterable<Row> }
  const starting = ({ options, _initTask, fiber }: Row): boolean =>
    options.name === name && (_initTask !== undefined || (fiber?.state ?? ACTIVE) < ACTIVE)
  while ([...loader.entries()].some(starting)) await sleep(RECHECK_MS, undefined, { signal })
}
