/** Keeps the processes that packages detach within reach, so that they end with the plugin. */
import { basename } from 'node:path'
import { OWNER_VARIABLE } from '../../protocol/supervision.ts'
import { type Launch, withVariable } from './spawning.ts'
import { OPENERS } from './work.ts'

const owner = process.env[OWNER_VARIABLE]

export function ownIfDetached(launch: Launch): Launch {
  if (!launch.detached) return launch
  if (OPENERS.test(basename(launch.file))) return withVariable(launch, OWNER_VARIABLE, undefined)
  // On Windows, a child that is not detached ends with its parent.
  return { ...withVariable(launch, OWNER_VARIABLE, owner), detached: process.platform !== 'win32' }
}
