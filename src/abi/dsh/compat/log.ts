/** Reading and writing DSH's session log. */
import { randomUUID } from 'node:crypto'
import type { Message, MessageId, ToolResultBlock, UserMessage } from '@deepseek-ai/dsh-llm'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import { PLUGIN, toDshMessage } from '../../convert/messages.ts'
import { dsh } from './port/index.ts'

export const { eventsOf, fromHost, toHost } = dsh.log

/** One of Pi's messages, as DSH logs and sends it. */
export const toHostMessage = async (...args: Parameters<typeof toDshMessage>): Promise<Message> =>
  toHost(await toDshMessage(...args))

/** What a logged tool result holds. */
export const resultIn = (message: Message): ToolResultBlock => fromHost(message).content[0] as ToolResultBlock

/** The message that an event puts into the conversation. */
export function messageOfEvent(event: SessionEvent): Message | undefined {
  if (event.type === 'user/message') return event.data
  return event.type === 'assistant/message' || event.type === 'tool/result' ? event.data.message : undefined
}

/** What ties a logged message to its Pi entry. An answer has no id until it is logged, so its position stands in. */
export function keyOf(event: SessionEvent): string | undefined {
  if (event.type === 'user/message') return event.data.id
  if (event.type === 'assistant/message') return `${event.data.turn}.${event.data.step}`
  if (event.type === 'tool/result') return `${event.data.turn}.${event.data.step}/${event.data.message.source.callId}`
  return undefined
}

/** Whether a message is DSH's standing context, which Pi keeps in its system prompt and not in the conversation. */
export function isHostContext({ source }: Message): boolean {
  const { form, plugin, kind } = source as { form?: string; plugin?: string; kind: string }
  if (kind === 'runtime-context') return true
  return (
    form === 'instructions' || form === 'catalog' || form === 'snapshot' || plugin === '@deepseek-ai/dsh-system-prompt'
  )
}

/**
 * Whether a message can be logged now. DSH checks no order until it next opens the log, and then refuses a message
 * from before the first step. One inside a step could come between a call and its result.
 */
export function takesMessage(session: Session): boolean {
  const events = eventsOf(session)
  const last = events.findLast(({ type }) => type === 'step/start' || type === 'step/end' || type === 'turn/end')
  return last?.type !== 'step/start' && events.some(({ type }) => type === dsh.log.opensConversation)
}

/** Logs and shows a message. Ask `takesMessage` first. */
export function logMessage(session: Session, message: UserMessage): void {
  session.append('user/message', message, { surfaceOp: 'append' })
}

export const isLogged = (session: Session, id: string): boolean =>
  eventsOf(session).findLast(event => event.type === 'user/message' && event.data.id === id) !== undefined

/** A message as it last went into the agent's inbox, if it ever did. */
export function queuedMessage(session: Session, id: string): UserMessage | undefined {
  const among = (event: SessionEvent | undefined): UserMessage | undefined =>
    event?.type === 'agent/inbox/spliced' ? event.data.inserted.find(message => message.id === id) : undefined
  return among(eventsOf(session).findLast(among))
}

/** A message from this plugin to the model. */
export function pluginMessage(text: string): UserMessage {
  return toHost<UserMessage>({
    id: randomUUID() as MessageId,
    role: 'user',
    content: [{ type: 'text', text }],
    source: { kind: 'plugin', plugin: PLUGIN },
  })
}
