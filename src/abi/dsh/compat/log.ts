/** Reading and writing DSH's session log. */
import { randomUUID } from 'node:crypto'
import type { Message, MessageId, UserMessage } from '@deepseek-ai/dsh-llm'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import { PLUGIN } from '../../convert/messages.ts'
import { inHostShape } from './shapes.ts'

export function eventsOf(session: Session): readonly SessionEvent[] {
  return (session as { snapshotEvents?(): readonly SessionEvent[] }).snapshotEvents?.() ?? session.events
}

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

/** Logs and shows a message outside a step. */
export function logMessage(session: Session, message: UserMessage): void {
  session.append('user/message', message, { surfaceOp: 'append' })
}

/** A message from this plugin to the model. */
export function pluginMessage(session: Session, text: string): UserMessage {
  return inHostShape<UserMessage>(session, {
    id: randomUUID() as MessageId,
    role: 'user',
    content: [{ type: 'text', text }],
    source: { kind: 'plugin', plugin: PLUGIN },
  })
}
