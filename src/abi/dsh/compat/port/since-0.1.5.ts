/** What DSH 0.1.5 and 0.2 do alike, and 0.1.0 does not. */
import type { ContentBlock, Message } from '@deepseek-ai/dsh-llm'
import type { Session, SessionEvent } from '@deepseek-ai/dsh-session'
import { textOf } from '../../../convert/messages.ts'
import type { ChildPort, LogPort, SessionPort } from './port.ts'

export const snapshotEvents: LogPort['eventsOf'] = session =>
  (session as Session & { snapshotEvents(): readonly SessionEvent[] }).snapshotEvents()

const isSystem = (message: Message): boolean => message.role === 'system'

/** The prompt is the first message, and a later one of that role replaces it. */
export const promptInMessages: LogPort['promptChange'] = ({ messages }, wanted) => {
  const inForce = messages.findLast(message => isSystem(message) && textOf(message.content))
  if (wanted === textOf(inForce?.content ?? '')) return undefined
  const content: ContentBlock[] = [{ type: 'text', text: wanted }]
  return {
    messages: [
      { ...messages.find(isSystem)!, role: 'system', content },
      ...messages.filter(message => !isSystem(message)),
    ],
  }
}

export const seededFork: SessionPort['forkOf'] = ({ id, header }, seed) => ({
  seed,
  inheritedEventCount: seed.length,
  meta: { cwd: header.cwd, parentSession: id, isSeeded: true },
})

export const childLineage: ChildPort['lineage'] = async (parent, owner, depth) => {
  const { childSessionMeta } = await import('@deepseek-ai/dsh-subagent')
  const isSeeded = false as never
  return { meta: childSessionMeta(parent, depth, isSeeded), parentAgent: owner }
}
