/** DSH 0.1. Its later releases, from log format 3 on, already have some of 0.2's parts. */
import type { Message } from '@deepseek-ai/dsh-llm'
import type { Port } from './port.ts'
import { followProxy, proxySessions } from './api-proxy.ts'
import { controllerSessions, followController } from './session-controller.ts'
import { childLineage, promptInMessages, seededFork, snapshotEvents } from './since-0.1.5.ts'

const FORMAT_OF_0_1_5 = 3

/** DSH's migration refuses a log in which a source has a field that it does not know. */
function toHost<T extends Message>(message: T): T {
  const { source } = message
  return 'customType' in source && source.kind === 'plugin'
    ? { ...message, source: { kind: source.kind, plugin: source.plugin } }
    : message
}

const first: Port = {
  agents: {
    onStart: (ctx, listener) => void ctx.on('agent/session-start', ({ agent, source }) => listener(agent, source)),
    directoryOf: (_ctx, { session }) => session.header.cwd ?? process.cwd(),
  },
  log: {
    eventsOf: session => session.events,
    opensConversation: 'step/start',
    toHost,
    fromHost: message => message,
    promptChange: ({ system = '' }, wanted) => (wanted === system ? undefined : { system: wanted }),
  },
  sessions: {
    web: proxySessions,
    resume: (web, place) => web.create(place),
    // DSH also keeps all that comes before the next turn.
    forkPoint: turnEnd => turnEnd,
    forkOf: ({ id, header }, seed) => ({ seed, meta: { cwd: header.cwd, parentSession: id, seedLength: seed.length } }),
  },
  children: {
    async lineage(parent, _owner, depth) {
      const { childSessionMeta } = await import('@deepseek-ai/dsh-subagent')
      return { meta: childSessionMeta(parent, depth, 0) }
    },
    // The page finds a child by the header of its log.
    announce() {},
  },
  followPicker: followProxy,
}

const later: Port = {
  agents: first.agents,
  log: { ...first.log, eventsOf: snapshotEvents, opensConversation: 'system/message', promptChange: promptInMessages },
  sessions: { ...first.sessions, web: controllerSessions, forkOf: seededFork },
  children: { ...first.children, lineage: childLineage },
  followPicker: followController,
}

export const dsh01 = (logFormat: number): Port => (logFormat < FORMAT_OF_0_1_5 ? first : later)
