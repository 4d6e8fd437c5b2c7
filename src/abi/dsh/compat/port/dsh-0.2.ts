/** DSH 0.2. It ships no declarations, so what it adds to those of 0.1.0 is declared where it is used. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Message, ToolResultBlock } from '@deepseek-ai/dsh-llm'
import type { Session } from '@deepseek-ai/dsh-session'
import type { Port, SessionPort, WebSessions } from './port.ts'
import { controllerSessions, followController } from './session-controller.ts'
import { childLineage, promptInMessages, seededFork, snapshotEvents } from './since-0.1.5.ts'

interface WorkingDirectory {
  get(session: Session): string
}

/** Each plugin has a kind of source of its own, and a tool result has its own role. */
function toHost<T extends Message>(message: T): T {
  const { source, content } = message
  if (source.kind === 'plugin') {
    const { plugin, ...rest } = source
    return { ...message, source: { ...rest, kind: `plugin:${plugin}` } }
  }
  if (content[0]?.type !== 'tool-result') return message
  const { type: _, ...result } = content[0]
  return { ...message, role: 'tool', ...result }
}

function fromHost(message: Message): Message {
  // A message that exists for one request alone has no source.
  const plugin = /^plugin:(.*)/.exec(message.source?.kind)?.[1]
  if (plugin) return { ...message, source: { ...message.source, kind: 'plugin', plugin } as Message['source'] }
  if (!('toolCallId' in message)) return message
  const { toolCallId, content, isError, ...rest } = message as Message & Omit<ToolResultBlock, 'type'>
  return { ...rest, role: 'user', content: [{ type: 'tool-result', toolCallId, content, isError }] }
}

/** `create` would answer with a new session, if this one has had a turn. */
const resume: SessionPort['resume'] = async (web, { sessionId }) => {
  const controller = web as WebSessions & { resolveAgent(id: string): Promise<{ error?: Error }> }
  const { error } = await controller.resolveAgent(sessionId)
  if (error) throw error
}

interface Persistence {
  create(
    header: object,
    options: { inheritedEventCount: number },
  ): Promise<{ append(events: readonly object[]): Promise<void>; close(): Promise<void> }>
}

/** `prepare` checks the events, as DSH does whenever it opens a log. */
const store: SessionPort['store'] = async (ctx, id, start) => {
  const session = (ctx.get('sessions') as unknown as { prepare(id: string, start: object): Session }).prepare(id, start)
  const persistence = ctx.get('sessionPersistence') as unknown as Persistence
  const log = await persistence.create(session.header, { inheritedEventCount: 0 })
  await log.append(snapshotEvents(session)).finally(() => log.close())
}

export const dsh02: Port = {
  agents: {
    onStart: (ctx, listener) =>
      void ctx.on('agent/created', ({ agent, source }: { agent: Agent; source?: string }) => listener(agent, source!)),
    directoryOf: (ctx, { session }) =>
      (ctx.get('workingDirectory') as WorkingDirectory | undefined)?.get(session) ??
      session.header.cwd ??
      process.cwd(),
  },
  log: {
    eventsOf: snapshotEvents,
    opensConversation: 'system/message',
    toHost,
    fromHost,
    promptChange: promptInMessages,
  },
  sessions: { web: controllerSessions, resume, store, forkPoint: (_turnEnd, last) => last, forkOf: seededFork },
  children: {
    lineage: childLineage,
    announce(parent, { session: { header } }, label) {
      const entry = { version: 0, childId: header.id, childCreatedAt: header.createdAt, mode: 'one-shot', label }
      Reflect.apply(parent.session.append, parent.session, ['subagent/catalog', entry])
    },
  },
  followPicker: followController,
}
