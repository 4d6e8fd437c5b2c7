/** The session's model, between DSH and Pi. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { LlmCallConfig } from '@deepseek-ai/dsh-llm'
import type { PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import type { ModelSelection } from '../../protocol/models.ts'
import type { Host } from '../host.ts'

export function installModels(_host: Host): void {}

/** The model that DSH would use for the agent's next request. Pi is told whenever this changes. */
export async function currentModel(
  _host: Host,
  agent: Agent,
  { variables }: PromptAssembly,
): Promise<ModelSelection | undefined> {
  const { provider = agent.options.provider, model = agent.options.model } = variables
  return provider && model ? { provider, model } : undefined
}

/** The request's config, given what DSH proposes and what Pi's loop has chosen. */
export async function applyModel(
  _host: Host,
  _agent: Agent,
  proposed: LlmCallConfig,
  _chosen: ModelSelection,
): Promise<LlmCallConfig> {
  return proposed
}
