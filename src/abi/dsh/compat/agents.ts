/** How an agent starts, who started it, and where and with which model it works. */
import { setTimeout } from 'node:timers/promises'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'

/** A package may ask the user something at its start, which nobody can answer until the agent has been created. */
const LONGEST_HOLD_MS = 5000

/** Makes prompts wait in the inbox until `work` is done. Returns false if the agent is busy. */
function holdPrompts(agent: Agent, work: Promise<unknown>): boolean {
  try {
    void agent.runMaintenance(() => work)
    return true
  } catch {
    return false
  }
}

/**
 * Calls `prepare` when an agent starts; it may be called twice for one. The agent's first step waits for its promise,
 * which must not reject.
 */
export function onAgentStart(
  ctx: Context,
  prepare: (agent: Agent, source: string) => Promise<unknown> | undefined,
): void {
  ctx.on('agent/session-start', ({ agent, source }) => {
    const work = prepare(agent, source)
    if (work) holdPrompts(agent, work)
  })
  // Later releases drop that event. They add `source` to this one, and await it.
  ctx.on('agent/created', async ({ agent, source }: { agent: Agent; source?: string }) => {
    const work = source && prepare(agent, source)
    if (work && !holdPrompts(agent, work))
      await Promise.race([work, setTimeout(LONGEST_HOLD_MS, undefined, { ref: false })])
  })
}

export function cwdOf(ctx: Context, { session }: Agent): string {
  const directories = ctx.get('workingDirectory') as { get?(session: Agent['session']): string | undefined } | undefined
  return directories?.get?.(session) ?? session.header.cwd ?? process.cwd()
}

export const isSubagent = (agent: Agent): boolean => agent.session.header.origin === 'subagent'

/** The live agent that delegated to `agent`. A fork has a parent session too, but no such agent. */
export function parentOf(ctx: Context, agent: Agent): Agent | undefined {
  const { parentSession } = agent.session.header
  return isSubagent(agent) && parentSession ? ctx.agents.get(parentSession) : undefined
}

/** The model of the agent's last request, or else the one that it was created with. */
export const routeOf = (agent: Agent | undefined): { provider?: string; model?: string } | undefined =>
  agent?.session.requestHeader()?.config ?? agent?.options
