/** The lock file: what each npm and git entry resolved to. It is meant to be shared, so it names no machine. */
import { rmSync } from 'node:fs'
import { isObject, readJson, writeJson } from '../../../common/json.ts'
import { shortHash } from '../../../common/short-hash.ts'

const LOCK_VERSION = 1

/** The `packages` of an npm lock file, keyed by install path. */
export type Tree = Record<string, { version?: string; integrity?: string; resolved?: string; optional?: boolean }>

export interface Pin {
  /** The canonical source that was resolved. The pin holds for as long as the entry says the same. */
  source: string
  version?: string
  integrity?: string
  commit?: string
  tree: Tree
}

/** Pins by the `id` of their source. */
export type Lock = Record<string, Pin>

/** Throws when the file is damaged: guessing would run code that nobody pinned. */
export function readLock(file: string): Lock {
  const remedy = 'restore it, or delete it to resolve every entry afresh'
  let content
  try {
    content = readJson(file)
  } catch (cause) {
    throw new Error(`${(cause as Error).message}; ${remedy}`, { cause })
  }
  if (!content) return {}
  const { lockVersion, packages } = content
  if (typeof lockVersion === 'number' && lockVersion > LOCK_VERSION) {
    throw new Error(`${file} has lockVersion ${lockVersion}, which this plugin cannot read; update the plugin`)
  }
  if (lockVersion !== LOCK_VERSION) throw new Error(`${file} lacks "lockVersion": ${LOCK_VERSION}; ${remedy}`)
  if (!isObject(packages)) throw new Error(`${file} lacks "packages"; ${remedy}`)
  for (const [id, pin] of Object.entries(packages)) {
    const field = faultyField(id, pin)
    if (field) throw new Error(`${file} has no valid "${field}" for ${id}; ${remedy}`)
  }
  return packages as Lock
}

function faultyField(id: string, pin: unknown): string | undefined {
  const matches = (value: unknown, pattern: RegExp) => typeof value === 'string' && pattern.test(value)
  if (!/^(?:npm|git):\S+$/.test(id)) return 'npm: or git: key'
  if (!isObject(pin) || !matches(pin.source, /^(?:npm|git):\S(?:.*\S)?$/)) return 'source'
  if (!isObject(pin.tree) || !Object.values(pin.tree).every(isObject)) return 'tree'
  if (id.startsWith('git:')) return matches(pin.commit, /^[\da-f]{40,64}$/) ? undefined : 'commit'
  if (!matches(pin.version, /^\d+\.\d+\.\d+[\w.+-]*$/)) return 'version'
  return matches(pin.integrity, /^sha\d+-\S/) ? undefined : 'integrity'
}

/** With no pin left the file goes too, which tells DSH that a start has nothing to clean up. */
export function writeLock(file: string, lock: Lock): void {
  if (Object.keys(lock).length === 0) return rmSync(file, { force: true })
  const sorted = Object.entries(lock).sort(([a], [b]) => (a < b ? -1 : 1))
  writeJson(file, { lockVersion: LOCK_VERSION, packages: Object.fromEntries(sorted) })
}

/** Equal for two pins of the same code, however their entries were written. */
export function fingerprint({ version, integrity, commit, tree }: Pin): string {
  const paths = Object.keys(tree).sort()
  const dependencies = paths.map(path => [path, tree[path]!.version, tree[path]!.integrity ?? tree[path]!.resolved])
  return shortHash([commit ?? [version, integrity], dependencies])
}

/** How messages name a pin: its commit or its version. */
export function revision(pin: Pin): string {
  return pin.commit?.slice(0, 12) ?? pin.version!
}
