/** Images that DSH 0.2 has taken out of a session's requests, to keep those small. */
import type { Context } from '@deepseek-ai/cordis'
import type { ImageBlock } from '@deepseek-ai/dsh-llm'

type Attachment = ImageBlock['attachment']

interface Offloading {
  offloadedImageText(image: Attachment, access: unknown): string
  resolveImageAttachmentAccess(store: unknown, toPath: (path: string) => string | undefined, image: Attachment): unknown
}

/** For such an image, the text that DSH's own adapters send in its place. It says where the file is. */
export async function offloadedText(ctx: Context, block: ImageBlock): Promise<string | undefined> {
  if (!('offloaded' in block)) return undefined
  const llm = (await import('@deepseek-ai/dsh-llm')) as unknown as Offloading
  const fs = ctx.get('fs') as { processPathFromHostPath(path: string): string | undefined } | undefined
  const toPath = (path: string): string | undefined => fs?.processPathFromHostPath(path)
  const access = llm.resolveImageAttachmentAccess(ctx.get('attachments'), toPath, block.attachment)
  return llm.offloadedImageText(block.attachment, access)
}
