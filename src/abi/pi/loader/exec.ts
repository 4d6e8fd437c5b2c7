/** `pi.exec`, which DSH runs while it can. */
import { addAbortListener } from 'node:events'
import { resolve } from 'node:path'
import type { Pi } from '../../../vendor/types.ts'
import type { PiHost } from '../host.ts'

/** DSH holds the output of each program in memory, so further calls wait here. */
const MAX_PROGRAMS = 16

let programs = 0
const waiting = new Set<() => void>()

/** Resolves to true with a place for one program, or to false if `signal` aborts first. */
function takePlace(signal: AbortSignal): Promise<boolean> {
  return new Promise(settle => {
    const enter = (): void => {
      waiting.delete(enter)
      listener[Symbol.dispose]()
      programs++
      settle(true)
    }
    const listener = addAbortListener(signal, () => waiting.delete(enter) && settle(false))
    if (programs < MAX_PROGRAMS) enter()
    else waiting.add(enter)
  })
}

/** Resolves to nothing when DSH has no service to run the program. */
export async function exec(
  host: PiHost,
  argv: string[],
  options: Pi.ExecOptions = {},
): Promise<Pi.ExecResult | undefined> {
  const { cwd = '.', maxBuffer, signal, timeout = 0 } = options
  const cancelled = AbortSignal.any(signal ? [signal] : [])
  if (!(await takePlace(cancelled))) return { stdout: '', stderr: '', code: 1, killed: true, truncated: false }
  try {
    const ended = timeout > 0 ? AbortSignal.any([cancelled, AbortSignal.timeout(Math.ceil(timeout))]) : cancelled
    return await host.channel.call.exec(argv, { cwd: resolve(host.directory, cwd), env: process.env, maxBuffer }, ended)
  } finally {
    programs--
    waiting.values().next().value?.()
  }
}
