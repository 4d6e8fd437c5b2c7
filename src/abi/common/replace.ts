import { mkdirSync } from 'node:fs'
import { dirname } from 'node:path'
import writeFileAtomic from 'write-file-atomic'

/** Replaces `file` in one step, so that a reader never sees half of it. A private one is for its owner alone. */
export function replaceFile(file: string, content: string | Buffer, { isPrivate = false } = {}): void {
  mkdirSync(dirname(file), { recursive: true, mode: isPrivate ? 0o700 : 0o777 })
  writeFileAtomic.sync(file, content, { fsync: false, ...(isPrivate && { mode: 0o600 }) })
}
