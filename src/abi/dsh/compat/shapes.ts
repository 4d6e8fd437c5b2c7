/**
 * The shapes of messages. The bridge works with those of DSH 0.1.0. From log format 4 on, a tool result has a role of
 * its own and each plugin has its own kind of source; later releases also keep the system prompt among the messages.
 */
import type { ContentBlock, GenerateOptions, Message, ToolResultBlock } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'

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

/** What a logged tool result holds. */
export function resultIn(message: Message): Omit<ToolResultBlock, 'type'> {
  const [first] = message.content
  return first?.type === 'tool-result' ? first : (message as unknown as Omit<ToolResultBlock, 'type'>)
}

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
