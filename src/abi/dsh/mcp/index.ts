/** DSH's part of MCP: gives each session the servers in Pi's MCP files and those that its packages register. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import { abortable } from '../../common/abortable.ts'
import type { Session } from '../session/session.ts'
import { Connections } from './connections.ts'
import { SessionServers } from './servers.ts'
import type { Context } from '@deepseek-ai/cordis'
import type { Problems } from '../process/problems.ts'
import type { Sessions } from '../session/sessions.ts'

/** DSH filters only the tools that a subagent inherits, so each is tried as a global one before it is given. */
function passesFilter(ctx: Context, agent: Agent, tool: ToolDefinition): boolean {
  if (ctx.tools.get(tool.name) ?? ctx.tools.get(tool.name, agent)) return false
  const withdraw = ctx.tools.register(tool)
  const passes = ctx.tools.get(tool.name, agent) === tool
  withdraw()
  return passes
}

export function installMcp(ctx: Context, problems: Problems, sessions: Sessions, trustProject: boolean): void {
  const connections = new Connections(ctx)
  const servers = new WeakMap<Session, SessionServers>()
  const serversOf = (session: Session | undefined): SessionServers | undefined => session && servers.get(session)

  ctx.on('pi2dsh/session', session => {
    const own = new SessionServers({ problems, connections, trustProject }, session)
    servers.set(session, own)
    session.scope.ctx.on('system-prompt/assemble', async (_assembly, context, next) => {
      if (!own.pending || !context.signal) return next()
      await abortable(own.pending, context.signal)
      // The tools were listed before this listener ran.
      return ctx.systemPrompt.assemble(context)
    })
  })
  ctx.on('pi2dsh/prepare', session => serversOf(session)?.retry())
  ctx.on('pi2dsh/process', ({ channel }) =>
    channel.serve({ mcpChanged: id => void serversOf(sessions.get(id))?.update() }),
  )
  ctx.on('pi2dsh/status', (session, lines) => {
    const own = serversOf(session)?.describe() ?? []
    if (own.length > 0) lines.push('', ...own)
  })

  // A client swaps its tools one at a time, and our own registrations are changes too.
  let queued = false
  ctx.on('tools/change', () => {
    if (queued || !connections.any) return
    queued = true
    queueMicrotask(() => {
      for (const session of sessions.values()) serversOf(session)?.refreshTools()
      queued = false
    })
  })

  ctx.on('pi2dsh/subagent', agent => {
    const tools = serversOf(sessions.of(agent))?.tools ?? []
    if (tools.length === 0) return
    const scope = sessions.scopeOf(agent)
    for (const tool of tools) if (passesFilter(ctx, agent, tool)) scope.tools.register(tool)
  })
}
