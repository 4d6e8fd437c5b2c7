/** Models between DSH and Pi, for the sessions that have packages. `credentials-oauth` registers Pi's routes. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { LlmCallConfig } from '@deepseek-ai/dsh-llm'
import type { PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import type { HostSelection } from '../../protocol/models.ts'
import type { Host } from '../main.ts'
import type { ExtensionProcess } from '../process/process.ts'
import { hostModels, streamHost } from './host-routes.ts'
import { Selections } from './selections.ts'

const selectionsOf = new WeakMap<Host, Selections>()

export function installModels(host: Host): void {
  const { ctx } = host
  const selections = new Selections(ctx, (agent, picked) =>
    host.sessions.get(agent.id)?.process?.channel.tell.modelPicked(agent.id, picked),
  )
  selectionsOf.set(host, selections)

  const live = new Set<ExtensionProcess>()
  ctx.on('llm/adapters-updated', () => live.forEach(running => running.channel.tell.hostModelsChanged()))
  ctx.on('pi2dsh/process', running => {
    live.add(running)
    void running.exited.then(() => live.delete(running))
    running.channel.serve({
      hostModels: wanted => hostModels(ctx, wanted),
      streamHost: (request, emit, signal) => streamHost(ctx, request, emit, signal),
      selectedProviders: () => ctx.get('pi2dshRoutes')?.selected ?? [],
      publishRoutes(routes) {
        const service = ctx.get('pi2dshRoutes')
        service?.publish(running, routes)
        return service !== undefined
      },
      modelChosen(id, selection) {
        const agent = host.conversations.get(id)?.agent
        if (agent) selections.choose(agent, selection)
      },
    })
  })
}

/** The model that DSH would use for the agent's next request. Pi is told whenever this changes. */
export async function currentModel(
  host: Host,
  agent: Agent,
  { variables }: PromptAssembly,
): Promise<HostSelection | undefined> {
  const { provider = agent.options.provider, model = agent.options.model } = variables
  return provider && model ? selectionsOf.get(host)?.current(agent, { provider, model }) : undefined
}

/** The request's config, given what DSH proposes. */
export async function applyModel(host: Host, agent: Agent, proposed: LlmCallConfig): Promise<LlmCallConfig> {
  return selectionsOf.get(host)?.apply(agent, proposed) ?? proposed
}
