/** Keeps the processes that packages detach within reach, so that they end with the plugin. */
import { ChildProcess } from 'node:child_process'
import { basename } from 'node:path'
import { OWNER_VARIABLE } from '../protocol/supervision.ts'

/** These start the user's own browser or editor, which has to outlive DSH. */
const OPENERS = /^(xdg-open|open|gio|wslview|explorer\.exe)$/i

interface Launch {
  file: string
  detached?: boolean
  envPairs?: string[]
}

/** Every asynchronous way to start a process goes through `ChildProcess.prototype.spawn`, which Node does not document. */
export function ownDetachedChildren(): void {
  const tag = `${OWNER_VARIABLE}=${process.env[OWNER_VARIABLE]}`
  const prototype = ChildProcess.prototype as unknown as { spawn(launch: Launch): unknown }
  const { spawn } = prototype
  prototype.spawn = function (launch) {
    if (!launch.detached) return spawn.call(this, launch)
    const envPairs = launch.envPairs?.filter(pair => pair !== tag) ?? []
    if (OPENERS.test(basename(launch.file))) return spawn.call(this, { ...launch, envPairs })
    // On Windows, a child that is not detached ends with its parent.
    return spawn.call(this, { ...launch, envPairs: [...envPairs, tag], detached: process.platform !== 'win32' })
  }
}
