import { randomUUID } from 'node:crypto'
import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'

/** Replaces `file` in one step, so that a reader never sees half of it. A private one is for its owner alone. */
export function replaceFile(file: string, content: string | Buffer, { isPrivate = false } = {}): void {
  const draft = `${file}.${randomUUID()}.tmp`
  mkdirSync(dirname(file), { recursive: true, mode: isPrivate ? 0o700 : 0o777 })
  writeFileSync(draft, content, { mode: isPrivate ? 0o600 : 0o666 })
  renameSync(draft, file)
}
