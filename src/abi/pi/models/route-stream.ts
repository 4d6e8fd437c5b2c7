/** Serves one request that DSH makes on a Pi route. */
import type { StreamChunk } from '@deepseek-ai/dsh-llm'
import { pi, piAi } from '../../../vendor/pi.ts'
import type { Pi, PiAi } from '../../../vendor/types.ts'
import { DshAnswer, failed } from '../../convert/chunks.ts'
import type { ModelRequest } from '../../protocol/models.ts'
import { type Catalog, isVirtual, type ModelParts } from './catalog.ts'
import { storedSecrets, toFailure } from './failures.ts'
import { reach } from '../../../vendor/members.ts'

/** What Pi's own loop would send with a request of `session`, its provider hooks included. */
function sessionOptions(session: Pi.AgentSession): PiAi.ModelsSimpleStreamOptions {
  const { agent, settingsManager: settings, extensionRunner: runner } = session
  const { sessionId, onPayload, onResponse, onProviderStreamEvent, transport, thinkingBudgets } = agent
  return {
    sessionId,
    onPayload,
    onResponse,
    onProviderStreamEvent,
    transport,
    thinkingBudgets,
    timeoutMs: settings.getProviderRetrySettings().timeoutMs ?? (settings.getHttpIdleTimeoutMs() || 2 ** 31 - 1),
    websocketConnectTimeoutMs: settings.getWebSocketConnectTimeoutMs(),
    transformHeaders: headers => runner.emitBeforeProviderHeaders(headers),
  }
}

export class RouteStreams {
  private readonly loops: ModelParts['loops']
  private readonly catalog: Catalog
  /** Where the router of a virtual model last sent a run, by the run's signal. */
  private readonly routed = new WeakMap<AbortSignal, Pi.ModelRoute>()

  constructor(loops: ModelParts['loops'], catalog: Catalog) {
    this.loops = loops
    this.catalog = catalog
    const runtime = reach('ModelRuntime', catalog.runtime)
    const resolveModel = runtime.resolveModel.bind(runtime)
    runtime.resolveModel = async (model, messages, options) => {
      const route = await resolveModel(model, messages, options)
      if (options.signal && options.reason !== 'direct') this.routed.set(options.signal, route)
      return route
    }
  }

  async serve(request: ModelRequest, emit: (chunks: StreamChunk[]) => void, signal: AbortSignal): Promise<void> {
    const { loops, catalog } = this
    const { provider, systemPrompt, messages, tools, temperature, maxTokens } = request
    const loop = request.sessionId === undefined ? undefined : loops.get(request.sessionId)
    const find = () => catalog.runtime.getModel(provider, request.model)
    if (!find()) await catalog.refresh({ allowNetwork: false })
    let model = find()
    let level = request.thinkingLevel ?? 'off'
    if (!model) {
      const message = `pi2dsh: no package of this session offers ${provider}/${request.model}; pick another model`
      return emit([failed({ code: 'UNKNOWN_MODEL', message })])
    }
    // The session's own loop has already asked the router, with the reason and the state that only it knows.
    const run = loop?.session.agent.signal
    const route = isVirtual(model) && run && this.routed.get(run)
    if (route) ({ model, thinkingLevel: level } = route)

    const secrets = storedSecrets(model.provider)
    const options = loop ? sessionOptions(loop.session) : { sessionId: request.sessionId }
    const events = catalog.runtime.streamSimple(
      model,
      { systemPrompt, messages, tools },
      {
        ...options,
        identity: { userAgent: 'detailed', version: pi.VERSION, attribution: piAi.PI_ATTRIBUTION },
        reasoning: level === 'off' ? undefined : level,
        temperature,
        maxTokens: maxTokens && model.maxTokens > 0 ? Math.min(maxTokens, model.maxTokens) : maxTokens,
        // DSH retries, and shows each attempt.
        maxRetries: 0,
        signal,
      },
    )
    const answer = new DshAnswer()
    for await (const event of events) {
      if (event.type === 'done') return emit(answer.finish({ ...event.message, thinkingLevel: level }))
      if (event.type === 'error') {
        secrets.push(...storedSecrets(model.provider), ...(await configuredKeys(catalog.runtime, model)))
        return emit([failed(toFailure(event.error, model.provider, secrets), event.reason === 'aborted')])
      }
      const chunks = answer.push(event)
      if (chunks.length > 0) emit(chunks)
    }
    emit([failed({ code: 'TRANSPORT', message: `pi2dsh: ${model.provider} ended its answer early` })])
  }
}

/** The key from a variable, a command or a package. An account is left alone, since a look-up could refresh it. */
async function configuredKeys(runtime: Pi.ModelRuntime, model: PiAi.Model<PiAi.Api>): Promise<string[]> {
  if (pi.readStoredCredential(model.provider)?.type === 'oauth') return []
  const result = await runtime.getAuth(model).catch(() => undefined)
  const { apiKey, headers = {} } = result?.auth ?? {}
  const sent = Object.entries(headers).filter(([name]) => /auth|key|token/i.test(name))
  return [apiKey, ...sent.map(([, value]) => value?.split(' ').at(-1))].filter(value => typeof value === 'string')
}
