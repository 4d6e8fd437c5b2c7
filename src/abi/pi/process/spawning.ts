/** Changes how packages start programs. */
import { ChildProcess } from 'node:child_process'

export interface Launch {
  file: string
  args: string[]
  detached?: boolean
  envPairs?: string[]
}

/** Every asynchronous way to start a process goes through `ChildProcess.prototype.spawn`, which Node does not document. */
export function beforeSpawn(change: (launch: Launch) => Launch): void {
  const prototype = ChildProcess.prototype as unknown as { spawn(launch: Launch): unknown }
  const { spawn } = prototype
  prototype.spawn = function (launch) {
    return spawn.call(this, change(launch))
  }
}
