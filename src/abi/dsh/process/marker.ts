/** The file in which an extension process keeps the name of the running package; see `MARKER_FD`. */
import { randomUUID } from 'node:crypto'
import { closeSync, mkdirSync, openSync, readSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'

/** Longer than any name of an npm package or a file. */
const MAX_NAME_BYTES = 1024

export class Marker {
  readonly fd: number

  /** The file is unlinked at once, so no crash leaves it behind. */
  constructor(folder: string) {
    const path = join(folder, `${randomUUID()}.marker`)
    mkdirSync(folder, { recursive: true })
    this.fd = openSync(path, 'wx+', 0o600)
    unlinkSync(path)
  }

  read(): string | undefined {
    const bytes = Buffer.alloc(MAX_NAME_BYTES)
    const length = readSync(this.fd, bytes, 0, bytes.length, 0)
    return bytes.toString('utf8', 0, length).split('\n')[0] || undefined
  }

  close(): void {
    closeSync(this.fd)
  }
}
