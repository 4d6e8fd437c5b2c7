/**
 * The shapes of messages. The bridge works with those of DSH 0.1.0. From log format 4 on, a tool result has a role of
 * its own and each plugin has its own kind of source; later releases also keep the system prompt among the messages.
 */
import type { ContentBlock, GenerateOptions, Message, ToolResultBlock } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import { toDshMessage } from '../../convert/messages.ts'

const OWN_ROLES_AND_KINDS = 4

/** A message that the bridge has built, as the host of `session` wants it. */
export function inHostShape<T extends Message>(session: Pick<Session, 'header'>, message: T): T {
  if (session.header.version < OWN_ROLES_AND_KINDS) return message
  const { source, content } = message
  if (source.kind === 'plugin') {
    const { plugin, ...rest } = source
    return { ...message, source: { ...rest, kind: `plugin:${plugin}` } }
  }
  if (content[0]?.type !== 'tool-result') return message
  const { type: _, ...result } = content[0]
  return { ...message, role: 'tool', ...result }
}

/** One of Pi's messages, as the host of `session` wants it. Without a session, it keeps the bridge's shape. */
export async function toHostMessage(
  session: Pick<Session, 'header'> | undefined,
  ...args: Parameters<typeof toDshMessage>
): Promise<Message> {
  const message = await toDshMessage(...args)
  return session ? inHostShape(session, message) : message
}

/** A message of the host, in the shape that the converters read. */
export function inBridgeShape(message: Message): Message {
  const plugin = /^plugin:(.*)/.exec(message.source?.kind)?.[1]
  if (plugin) return { ...message, source: { ...message.source, kind: 'plugin', plugin } as Message['source'] }
  if (!('toolCallId' in message)) return message
  const { toolCallId, content, isError, ...rest } = message as Message & Omit<ToolResultBlock, 'type'>
  return { ...rest, role: 'user', content: [{ type: 'tool-result', toolCallId, content, isError }] }
}

/** What a logged tool result holds. */
export const resultIn = (message: Message): ToolResultBlock => inBridgeShape(message).content[0] as ToolResultBlock

const isSystem = (message: Message): boolean => message.role === 'system'

/**
 * What to change in `request` so that its system prompt is `wanted`; nothing if it is that already. `assembled` is the
 * prompt that DSH was given for the step.
 */
export function promptChange(
  request: Pick<GenerateOptions, 'system' | 'messages'>,
  wanted: string,
  assembled: string,
): Partial<GenerateOptions> | undefined {
  const head = request.messages.find(isSystem)
  if (!head) return wanted === (request.system ?? '') ? undefined : { system: wanted }
  if (wanted === assembled) return undefined
  const content: ContentBlock[] = [{ type: 'text', text: wanted }]
  return { messages: [{ ...head, content }, ...request.messages.filter(message => !isSystem(message))] }
}
