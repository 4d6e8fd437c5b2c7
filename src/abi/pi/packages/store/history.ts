/** What this machine knows about the pins of one lock file. The file is also that lock's claim on the store. */
import { join } from 'node:path'
import * as z from 'zod'
import { readValid, writeJson } from '../../../common/json.ts'
import { shortHash } from '../../../common/short-hash.ts'
import { pinSchema } from './lock.ts'

/** A profile or a project, with its lock file. */
export interface LockLocation {
  home: string
  profile: string
  /** The location's claim lapses when this folder is gone. */
  owner: string
  lockFile: string
  /** The lock file may not change, and only what it pins may run. */
  frozen: boolean
}

/** `entry` is the one that it was installed for, from `signature`. */
const installedSchema = z.object({ pin: pinSchema, folder: z.string(), entry: z.string() })

const packageSchema = z.object({
  /** The store folder of the pin in the lock file. */
  current: z.string().optional(),
  /** The last install that loaded. */
  good: installedSchema.optional(),
  /** The install that was given up for `good`. It is not tried again until its entry changes or an update asks. */
  rejected: z
    .object({ entry: z.string(), revision: z.string(), reason: z.string().optional(), told: z.boolean().optional() })
    .optional(),
})

const historySchema = z.object({ version: z.literal(1), packages: z.record(z.string(), packageSchema) })

export type Installed = z.output<typeof installedSchema>
export type History = z.output<typeof historySchema>['packages']

function historyFile({ home, lockFile }: LockLocation): string {
  return join(home, 'claims', `lock-${shortHash(lockFile)}.json`)
}

export function readHistory(location: LockLocation): History {
  return readValid(historyFile(location), historySchema)?.packages ?? {}
}

export function writeHistory(location: LockLocation, packages: History): void {
  const folders = Object.values(packages).flatMap(({ current, good }) => [current, good?.folder].filter(Boolean))
  writeJson(historyFile(location), { version: 1, owner: location.owner, folders, packages })
}
