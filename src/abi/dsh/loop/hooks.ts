/** Connects DSH's loop events, and the calls from Pi's loops, to the conversation that each one concerns. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import { abortable } from '../../common/abortable.ts'
import { isRedispatch } from '../compat/seams/redispatch.ts'
import type { Host } from '../main.ts'
import type { DshLoop } from './loop.ts'
import { isOwnAssembly } from './host-state.ts'
import { runNative } from '../tools/pi-tool.ts'

const outermost = { prepend: true }

export function installLoopHooks(host: Host): void {
  const { ctx } = host
  const of = (id: string | undefined): DshLoop | undefined => (id ? host.conversations.get(id) : undefined)

  const countQueued = ({ agent }: { agent: Agent }): void => {
    const conversation = of(agent.id)
    const waiting = [...agent.inbox.nextTurn, ...agent.inbox.nextStep].filter(({ source }) => source.kind === 'user')
    conversation?.process?.channel.tell.queued(agent.id, waiting.length)
  }
  ctx.on('agent/inbox/inserted', countQueued)
  ctx.on('agent/inbox/claimed', ({ agent, message }) => {
    of(agent.id)?.mail.claimed.push(message)
    countQueued({ agent })
  })
  ctx.on('agent/inbox/discarded', ({ agent, message }) => {
    // The user removed the turn that Pi is waiting for.
    if (of(agent.id)?.mail.isPlaceholder(message)) of(agent.id)?.process?.channel.tell.interrupt(agent.id)
    countQueued({ agent })
  })

  ctx.on(
    'system-prompt/assemble',
    async (_assembly, context, next) => {
      const { agent, signal } = context
      if (!agent || !signal || isOwnAssembly(context) || agent.status !== 'running') return next()
      const conversation = of(agent.id)
      if (conversation) return conversation.assemble(signal)
      const session = host.sessions.get(agent.id)
      if (!session || session.prepared) return next()
      await abortable(session.ready(), signal)
      return ctx.systemPrompt.assemble(context)
    },
    outermost,
  )
  ctx.on('agent/pre-step', (payload, next) => of(payload.agent.id)?.preStep(payload, next) ?? next(), outermost)
  ctx.on(
    'agent/request',
    async (payload, next) => {
      const proposed = await next()
      return of(payload.agent.id)?.request(payload, proposed) ?? proposed
    },
    outermost,
  )
  ctx.on(
    'llm/stream',
    (options, next) =>
      (!options.purpose && !isRedispatch(options) && of(options.sessionId)?.stream(options, next)) || next(),
    outermost,
  )
  ctx.on('agent/turn-stopping', ({ agent }) =>
    agent.inbox.nextStep.length === 0 ? of(agent.id)?.stopping() : undefined,
  )
  ctx.on('session/event', (session, event) => {
    if (event.type === 'turn/end') of(session.id)?.ended(event.data.reason)
  })
  ctx.on('agent/status', ({ agent, status }) => {
    if (status === 'idle') of(agent.id)?.idle()
  })

  ctx.on('pi2dsh/process', running =>
    running.channel.serve({
      wake: id => of(id)?.wake(running),
      cancel: id => of(id)?.agent.cancel({ kind: 'hook', reason: 'A Pi package aborted the run' }, { keepInbox: true }),
      append: async (id, message) => of(id)?.append(message),
      runNative: (id, call, signal) => runNative(host, of(id)!.agent, call, signal),
    }),
  )
}
