/** Creates, forks and resumes a root session the way the running profile does, so that its user interface lists it. */
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { SessionId } from '@deepseek-ai/dsh-session'
import type { SessionTarget } from '../../protocol/sessions.ts'
import { isSubagent } from './agents.ts'
import { dsh } from './index.ts'
import { eventsOf, keyOf } from './log.ts'

export interface Opening {
  /** Whether `agent` is the one that `open` is making. */
  matches(agent: Agent): boolean
  open(): Promise<unknown>
}

/** The position of the `turn/end` that closes the last turn to begin before the message with `key`. */
function turnEndAt(agent: Agent, key: string | undefined): number | undefined {
  const events = eventsOf(agent.session)
  const message = key ? events.findIndex(event => keyOf(event) === key) : -1
  const start = events.findLastIndex((event, index) => index < message && event.type === 'turn/start')
  return start < 0 ? undefined : events.find(event => event.seq > start && event.type === 'turn/end')?.seq
}

export function planOpening(ctx: Context, from: Agent, target: SessionTarget): Opening {
  const api = dsh.sessions.web(ctx)
  const { cwd, agentPreset } = from.session.header
  const sessionId = (target.reason === 'resume' ? target.id : `session-${randomUUID()}`) as SessionId
  const matches = (agent: Agent): boolean => agent.id === sessionId
  const agentOptions = from.options
  const end = target.reason === 'fork' ? turnEndAt(from, target.upTo) : undefined

  if (api && end !== undefined) {
    return {
      matches: agent => agent.session.header.parentSession === from.id && !isSubagent(agent),
      open: () => api.fork({ sessionId: from.id, atSeq: end }),
    }
  }
  if (api) {
    const workspaces = (
      ctx.get('workspaceRegistry') as { list(): { id: string; sessionIds: readonly string[] }[] } | undefined
    )?.list()
    const workspaceId = workspaces?.find(({ sessionIds }) => sessionIds.includes(from.id))?.id
    const place = workspaceId ? { workspaceId } : { cwd }
    return {
      matches,
      open: () => api.create({ sessionId, ...place, ...(target.reason !== 'resume' && { agentPreset }) }),
    }
  }
  if (target.reason === 'resume')
    return { matches, open: () => ctx.agents.resume({ resumeSessionId: sessionId, agentOptions }) }
  const start =
    end === undefined ? { meta: { cwd } } : dsh.sessions.forkOf(from.session, eventsOf(from.session).slice(0, end + 1))
  return { matches, open: () => ctx.agents.create({ sessionId, agentOptions, ...start }) }
}
