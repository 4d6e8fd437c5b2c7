/** `pi.exec`, which DSH runs while it can. */
import { resolve } from 'node:path'
import pLimit from 'p-limit'
import type { Pi } from '../../../vendor/types.ts'
import { abortable } from '../../common/abortable.ts'
import type { DshChannel } from '../process/channel.ts'

/** DSH holds the output of each program in memory, so further calls wait here. */
const programs = pLimit(16)

/** Resolves to nothing when DSH has no service to run the program. */
export async function exec(
  channel: DshChannel,
  directory: string,
  argv: string[],
  options: Pi.ExecOptions = {},
): Promise<Pi.ExecResult | undefined> {
  const { cwd = '.', maxBuffer, signal, timeout = 0 } = options
  const cancelled = AbortSignal.any(signal ? [signal] : [])
  const waited = Promise.withResolvers<void>()
  const running = programs(() => {
    if (cancelled.aborted) return undefined
    waited.resolve()
    const ended = timeout > 0 ? AbortSignal.any([cancelled, AbortSignal.timeout(Math.ceil(timeout))]) : cancelled
    return channel.call.exec(argv, { cwd: resolve(directory, cwd), env: process.env, maxBuffer }, ended)
  })
  return abortable(waited.promise, cancelled).then(
    () => running,
    () => ({ stdout: '', stderr: '', code: 1, killed: true, truncated: false }),
  )
}
