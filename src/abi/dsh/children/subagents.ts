/** Gives a DSH subagent the Pi tools and skills of its root session. Its calls pass the guards in `loop/guards.ts`. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import { isPiChild } from './index.ts'
import type { Host } from '../main.ts'
import type { DshLoop } from '../loop/loop.ts'
import { ToolSet } from '../tools/tool-set.ts'
import { Skills } from '../commands/skills.ts'

/** That of the root, or of the package's child agent that delegated to `agent`. */
function conversationAbove(host: Host, agent: Agent | undefined): DshLoop | undefined {
  const id = agent?.session.header.parentSession
  return id && (host.conversations.get(id) ?? conversationAbove(host, host.ctx.agents.get(id)))
}

export function adoptSubagent(host: Host, agent: Agent): void {
  const session = host.sessionOf(agent)
  const parent = conversationAbove(host, agent)
  if (!session || !parent?.tools.activeTools || isPiChild(agent.id)) return
  const scope = host.scopeOf(agent)
  new ToolSet(host, agent, scope).inherit(parent.tools)
  new Skills(scope).set(session.contributions?.skills ?? [])
}
