/**
 * Keeps the images of a side file beside it, once each, and out of memory. In the file, a line of text stands for each,
 * which any Pi can read. In memory, it is an image whose `data` is read from the disk when asked for.
 */
import { hash } from 'node:crypto'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Pi, PiAi } from '../../../vendor/types.ts'
import { replaceFile } from '../../common/replace.ts'

type StandIn = PiAi.TextContent & { dshImage?: { sha256: string; mimeType: string } }
type Part = StandIn | PiAi.ImageContent

/** The hashes of the images whose data is on the disk alone. */
const onDisk = new WeakMap<object, string>()

export const digestOf = (image: PiAi.ImageContent): string =>
  onDisk.get(image) ?? hash('sha256', Buffer.from(String(image.data), 'base64'))

/** The object of an entry that has a list of parts as its `content`, if there is one. */
function holderOf(entry: Pi.FileEntry): { content: Part[] } | undefined {
  const holder = (entry.type === 'message' ? entry.message : entry) as { content?: unknown }
  return Array.isArray(holder.content) ? (holder as { content: Part[] }) : undefined
}

const isImage = (part: Part): part is PiAi.ImageContent =>
  part?.type === 'image' && (onDisk.has(part) || typeof part.data === 'string')

export const hasImages = (entry: Pi.FileEntry): boolean => holderOf(entry)?.content.some(isImage) ?? false

export class ImageFolder {
  private readonly folder: string

  constructor(folder: string) {
    this.folder = folder
  }

  /** `entry` as the file holds it. Its images are written, and leave memory. Throws if the disk does not take them. */
  store<Entry extends Pi.FileEntry>(entry: Entry): Entry {
    if (!hasImages(entry)) return entry
    const content = holderOf(entry)!.content.map(part => (isImage(part) ? this.standIn(part) : part))
    return entry.type === 'message' ? { ...entry, message: { ...entry.message, content } } : { ...entry, content }
  }

  /** Undoes `store`, in place. The text stays where an image has been deleted. */
  restore(entry: Pi.FileEntry): void {
    const parts = holderOf(entry)?.content ?? []
    for (const [index, part] of parts.entries()) {
      const { sha256, mimeType } = (part as StandIn)?.dshImage ?? {}
      if (sha256 && existsSync(join(this.folder, sha256)))
        parts[index] = this.leaveOnDisk({ type: 'image', data: '', mimeType: mimeType! }, sha256)
    }
  }

  private standIn(image: PiAi.ImageContent): StandIn {
    const sha256 = digestOf(image)
    const file = join(this.folder, sha256)
    if (!existsSync(file)) replaceFile(file, Buffer.from(image.data, 'base64'), { isPrivate: true })
    this.leaveOnDisk(image, sha256)
    const { mimeType } = image
    return { type: 'text', text: `(an image, kept as images/${sha256})`, dshImage: { sha256, mimeType } }
  }

  private leaveOnDisk(image: PiAi.ImageContent, sha256: string): PiAi.ImageContent {
    const plain = { enumerable: true, configurable: true }
    const get = (): string => readFileSync(join(this.folder, sha256), 'base64')
    const set = (value: string): void => {
      onDisk.delete(image)
      Object.defineProperty(image, 'data', { ...plain, value, writable: true })
    }
    // A package may have frozen it.
    if (Reflect.defineProperty(image, 'data', { ...plain, get, set })) onDisk.set(image, sha256)
    return image
  }
}
