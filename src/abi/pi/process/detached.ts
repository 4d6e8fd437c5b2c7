/** Keeps the processes that packages detach within reach, so that they end with the plugin. */
import { basename } from 'node:path'
import { OWNER_VARIABLE } from '../../protocol/supervision.ts'
import { beforeSpawn } from './spawning.ts'

/** These start the user's own browser or editor, which has to outlive DSH. */
const OPENERS = /^(xdg-open|open|gio|wslview|explorer\.exe)$/i

export function ownDetachedChildren(): void {
  const tag = `${OWNER_VARIABLE}=${process.env[OWNER_VARIABLE]}`
  beforeSpawn(launch => {
    if (!launch.detached) return launch
    const envPairs = launch.envPairs?.filter(pair => pair !== tag) ?? []
    if (OPENERS.test(basename(launch.file))) return { ...launch, envPairs }
    // On Windows, a child that is not detached ends with its parent.
    return { ...launch, envPairs: [...envPairs, tag], detached: process.platform !== 'win32' }
  })
}
