/** What this machine knows about the pins of one lock file. The file is also that lock's claim on the store. */
import { join } from 'node:path'
import { isObject, readJsonIfSound, writeJson } from '../../../common/json.ts'
import { shortHash } from '../../../common/short-hash.ts'
import { type Pin } from './lock.ts'

/** A profile or a project, with its lock file. */
export interface LockLocation {
  home: string
  profile: string
  /** The location's claim lapses when this folder is gone. */
  owner: string
  lockFile: string
}

export interface Installed {
  pin: Pin
  folder: string
  /** The entry that it was installed for, from `signature`. */
  entry: string
}

export interface PackageHistory {
  /** The store folder of the pin in the lock file. */
  current?: string
  /** The last install that loaded. */
  good?: Installed
  /** The install that was given up for `good`. It is not tried again until its entry changes or an update asks. */
  rejected?: { entry: string; revision: string; reason?: string; told?: boolean }
}

export type History = Record<string, PackageHistory>

function historyFile({ home, lockFile }: LockLocation): string {
  return join(home, 'claims', `lock-${shortHash(lockFile)}.json`)
}

export function readHistory(location: LockLocation): History {
  const { version, packages } = readJsonIfSound(historyFile(location)) ?? {}
  return version === 1 && isObject(packages) ? (packages as History) : {}
}

export function writeHistory(location: LockLocation, packages: History): void {
  const folders = Object.values(packages).flatMap(({ current, good }) => [current, good?.folder].filter(Boolean))
  writeJson(historyFile(location), { version: 1, owner: location.owner, folders, packages })
}
