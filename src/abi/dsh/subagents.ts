/** Gives a DSH subagent the Pi tools and skills of its root session. Its calls pass the guards in `loop/guards.ts`. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import { isPiChild } from './children/index.ts'
import { createScope } from './compat/imports.ts'
import type { Host } from './host.ts'
import { ToolSet } from './loop/tool-set.ts'
import { Skills } from './skills.ts'

export function adoptSubagent(host: Host, agent: Agent): void {
  const session = host.sessionOf(agent)
  const loadout = session?.conversation?.tools.loadout
  if (!session || !loadout || isPiChild(agent.id)) return
  const scope = createScope(host.ctx, agent)
  const tools = new ToolSet(host, agent, scope.ctx)
  tools.inherit(session.conversation!.tools)
  new Skills(scope.ctx).set(session.contributions?.skills ?? [])
  scope.ctx.on('agent/disposed', ended => {
    if (ended.agent === agent) scope.dispose().catch(error => host.reportFailure(error))
  })
}
