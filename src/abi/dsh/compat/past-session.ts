/** Stores a conversation that was held elsewhere as a DSH session, with the events that DSH's own loop would have logged. */
import { randomUUID } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Message } from '@deepseek-ai/dsh-llm'
import type { SessionId } from '@deepseek-ai/dsh-session'
import { dsh } from './port/index.ts'

/** With messages as DSH logs them. */
export interface HeldStep {
  turn: number
  step: number
  messages: Message[]
  time: number
}

interface Workspace {
  sessionIds: readonly string[]
  attachSession(id: string): Promise<void>
}

export const workspaceOf = (ctx: Context, id: string): (Workspace & { id: string }) | undefined =>
  (ctx.get('workspaceRegistry') as { list(): (Workspace & { id: string })[] } | undefined)
    ?.list()
    .find(({ sessionIds }) => sessionIds.includes(id))

interface Past {
  steps: HeldStep[]
  title?: string
}

function eventsFor({ steps, title }: Past): object[] {
  const events: object[] = []
  let time = 0
  const log = (type: string, data: object, more?: object): number =>
    events.push({ type, seq: events.length, time, data, ...more }) - 1
  const shown = { surfaceOp: 'append' }
  for (const [index, { turn, step, messages, time: at }] of steps.entries()) {
    time = Math.max(time, at)
    const place = { turn, step }
    const calls = new Map<string, number>()
    if (step === 1) log('turn/start', { turn })
    log('step/start', place)
    // A log begins with a system message. DSH puts the real prompt in its place at the next step.
    const prompt = { role: 'system', content: [], source: { kind: 'system-prompt' }, id: randomUUID() }
    if (index === 0) log('system/message', { ...place, message: prompt }, shown)
    for (const message of messages) {
      const { source, content } = message
      if (source.kind === 'tool')
        log('tool/result', { ...place, message }, { ...shown, sourceEventSeqs: [calls.get(source.callId)] })
      else if (source.kind !== 'model') log('user/message', message, shown)
      else log('assistant/message', { ...place, message, stream: [] }, shown)
      for (const { id, name, arguments: args } of content.filter(block => block.type === 'tool-call'))
        calls.set(id, log('tool/call', { ...place, callId: id, name, arguments: args }))
    }
    log('step/end', place)
    if (steps[index + 1]?.turn !== turn) log('turn/end', { turn, reason: { kind: 'completed' } })
  }
  if (title?.trim()) log('session/title', { title: title.trim(), messageSeqs: [], source: { kind: 'user' } })
  return JSON.parse(JSON.stringify(events)) as object[]
}

/** The new session is in the folder, the workspace and the preset of `beside`. */
export async function storePastSession(ctx: Context, beside: Agent, id: string, past: Past): Promise<void> {
  const meta = { cwd: beside.session.header.cwd, agentPreset: ctx.get('agentPresets')?.composedPreset(beside.ctx) }
  await dsh.sessions.store!(ctx, id as SessionId, { seed: eventsFor(past), meta })
  await workspaceOf(ctx, beside.id)?.attachSession(id)
}

export const canStoreSessions = (ctx: Context): boolean => Boolean(dsh.sessions.store && ctx.get('sessionPersistence'))
