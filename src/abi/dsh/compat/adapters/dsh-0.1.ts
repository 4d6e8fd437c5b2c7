/** DSH 0.1. Its later releases, from log format 3 on, already have some of 0.2's parts. */
import type { Port } from '../port.ts'
import { followProxy, proxySessions } from './api-proxy.ts'
import { controllerSessions, followController } from './session-controller.ts'
import { childLineage, promptInMessages, seededFork, snapshotEvents } from './since-0.1.5.ts'

const FORMAT_OF_0_1_5 = 3

const first: Port = {
  agents: {
    onStart: (ctx, listener) => void ctx.on('agent/session-start', ({ agent, source }) => listener(agent, source)),
    directoryOf: (_ctx, { session }) => session.header.cwd ?? process.cwd(),
  },
  log: {
    eventsOf: session => session.events,
    toHost: message => message,
    fromHost: message => message,
    promptChange: ({ system = '' }, wanted) => (wanted === system ? undefined : { system: wanted }),
  },
  sessions: {
    web: proxySessions,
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
  log: { ...first.log, eventsOf: snapshotEvents, promptChange: promptInMessages },
  sessions: { web: controllerSessions, forkOf: seededFork },
  children: { ...first.children, lineage: childLineage },
  followPicker: followController,
}

export const dsh01 = (logFormat: number): Port => (logFormat < FORMAT_OF_0_1_5 ? first : later)
