/** Places Pi's custom entries among the events of DSH's log, which has no record of them. */
import type { Session } from '@deepseek-ai/dsh-session'
import type { Anchor, Insert } from '../../protocol/ui.ts'
import { eventsOf } from '../compat/log.ts'

/** Events that reach the page both live and from history. Streamed chunks, for one, may not. */
const LANDMARKS = /^(user\/message|assistant\/message|tool\/(call|result)|turn\/(start|end)|command\/run)$/

/** Puts each insert after the last landmark that is not later than it, or else after the log's first event. */
export function anchorsOf(session: Session, inserts: Insert[]): Anchor[] {
  if (inserts.length === 0) return []
  const events = eventsOf(session).filter((event, index) => index === 0 || LANDMARKS.test(event.type))
  return inserts.flatMap(({ card, time }) => {
    const event = events.findLast(candidate => candidate.time <= time) ?? events[0]
    return event ? [{ card, seq: event.seq, time: event.time }] : []
  })
}
