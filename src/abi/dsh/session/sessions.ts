/** Adopts DSH's agents as they start, and lets go of them when they end. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { SessionInfo } from '../../protocol/api.ts'
import { isSubagent, onAgentStart } from '../compat/agents.ts'
import { sendHistory } from './history.ts'
import type { Host } from '../main.ts'
import { Session } from './session.ts'
import { adoptSubagent } from '../children/subagents.ts'

function adopt(host: Host, agent: Agent, reason: SessionInfo['reason']): Session {
  const session = new Session(host, agent, reason)
  host.sessions.set(agent.id, session)
  host.ctx.emit('pi2dsh/session', session)
  return session
}

function started(host: Host, agent: Agent, source: string): Promise<unknown> | undefined {
  if (host.sessions.has(agent.id)) return undefined
  if (isSubagent(agent) && host.sessionOf(agent)) return void adoptSubagent(host, agent)
  const reason = source === 'resume' ? 'resume' : agent.session.header.parentSession ? 'fork' : 'startup'
  return adopt(host, agent, reason).ready()
}

export function installSessions(host: Host): void {
  const { ctx } = host
  onAgentStart(ctx, (agent, source) => started(host, agent, source))
  // DSH lists a session's tools before its first step too.
  ctx.on('pi2dsh/prepare', async ({ conversation, process: running }) => {
    const changed = await running?.channel.call.changedTools()
    if (changed) conversation?.tools.apply(changed)
  })
  ctx.on('agent/disposed', ({ agent }) => {
    const session = host.sessions.get(agent.id)
    host.sessions.delete(agent.id)
    session?.dispose().catch(error => host.reportFailure(error))
  })
  ctx.on('session/event', (log, event) => {
    if (event.type === 'session/title')
      host.sessions.get(log.id)?.process?.channel.tell.retitle(log.id, event.data.title)
  })
  ctx.on('pi2dsh/loaded', () => host.sessions.forEach(session => session.anticipate()))
  ctx.on('pi2dsh/process', running =>
    running.channel.serve({
      contribute: contributions => host.sessionOn(running)?.contribute(contributions),
      history: (id, from, receive) => sendHistory(ctx, host.conversations.get(id)!, from, receive),
      rename(id, title) {
        const titles = ctx.get('sessionTitle')
        if (titles) titles.rename(host.sessions.get(id)!.agent.session, title)
        else
          host.report({
            severity: 'warning',
            message: "this DSH profile has no session titles, so only Pi packages see a session's name",
          })
      },
      async shutdown(id) {
        const session = host.sessions.get(id)
        if (host.profile === 'headless') return
        await session?.agent.whenIdle()
        await session?.suspend('quit')
      },
    }),
  )

  // Agents outlive a reload of this plugin. The older ones get their process when they are next used.
  const live = ctx.agents.list()
  const sessions = live
    .filter(agent => !isSubagent(agent))
    .map(agent => adopt(host, agent, agent.session.requestHeader() ? 'reload' : 'startup'))
  for (const agent of live.filter(isSubagent)) adoptSubagent(host, agent)
  queueMicrotask(() => void sessions.at(-1)?.ready())
}
