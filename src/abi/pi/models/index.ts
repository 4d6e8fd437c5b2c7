/** The models of the extension process. */
import { pi } from '../../../vendor/pi.ts'
import type { Pi, PiAi } from '../../../vendor/types.ts'
import { DSH_API } from '../../convert/messages.ts'
import type { ModelSelection } from '../../protocol/models.ts'
import type { PiHost } from '../host.ts'

let runtime: Promise<Pi.ModelRuntime> | undefined

function toPiModel({ provider, model }: ModelSelection): PiAi.Model<PiAi.Api> {
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
  const limits = { contextWindow: 128_000, maxTokens: 8192 }
  return {
    id: model,
    name: model,
    provider,
    api: DSH_API,
    baseUrl: '',
    reasoning: false,
    input: ['text'],
    cost,
    ...limits,
  }
}

export function serveModels(_host: PiHost): void {}

/** The model options of `createAgentSession` for a session that starts on `selection`. */
export async function modelOptions(
  _host: PiHost,
  selection: ModelSelection | undefined,
): Promise<Pi.CreateAgentSessionOptions> {
  runtime ??= pi.ModelRuntime.create({ modelsPath: null, refreshOnCreate: false })
  return {
    modelRuntime: await runtime,
    model: selection && toPiModel(selection),
    thinkingLevel: selection?.thinkingLevel,
  }
}

/** DSH's selection for the session has changed. */
export async function adoptModel(_host: PiHost, session: Pi.AgentSession, selection: ModelSelection): Promise<void> {
  session.agent.state.model = toPiModel(selection)
}
