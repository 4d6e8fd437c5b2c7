import { randomUUID } from 'node:crypto'
import { mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { dirname } from 'node:path'

/**
 * Replaces `file` in one step, so that a reader never sees half of it. A private one is for its owner alone.
 * write-file-atomic will not do: it takes a short write to a full disk for a whole one.
 */
export function replaceFile(file: string, content: string | Buffer, { isPrivate = false } = {}): void {
  mkdirSync(dirname(file), { recursive: true, mode: isPrivate ? 0o700 : 0o777 })
  const draft = `${file}.${randomUUID()}.tmp`
  try {
    writeFileSync(draft, content, { mode: isPrivate ? 0o600 : 0o666 })
    renameSync(draft, file)
  } finally {
    rmSync(draft, { force: true })
  }
}
