/** Turns a server on or off in the file that has the last word on it, and keeps the rest of that file as it is. */
import { realpathSync, statSync } from 'node:fs'
import { replaceFile } from '../../../common/replace.ts'
import { keyIn } from '../../../common/json.ts'
import type { Server } from './entry.ts'
import { readMcpFile } from './layers.ts'

export async function writeEnabled({ file, path }: Required<Server>['written'], enabled: boolean): Promise<void> {
  const { applyEdits, modify } = await import('jsonc-parser')
  const read = await readMcpFile(file)
  const entry = path.reduce((outer, key) => outer[key] as Record<string, unknown>, read.file)
  const [on, off] = [keyIn(entry, 'enabled'), keyIn(entry, 'disabled')]
  const changes = Object.entries({
    ...(off && { [off]: !enabled }),
    ...((on || !off) && { [on ?? 'enabled']: enabled }),
  })
  const text = changes.reduce(
    (before, [key, value]) => applyEdits(before, modify(before, [...path, key], value, { getInsertionIndex: () => 0 })),
    read.text,
  )
  replaceFile(realpathSync(file), text, { isPrivate: (statSync(file).mode & 0o077) === 0 })
}
