/** The DSH adapter behind every Pi route. Requests run in an extension process. */
import { EventEmitter, on } from 'node:events'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-agent'
import {
  type GenerateOptions,
  LlmAdapter,
  type LlmModelInfo,
  type LlmProviderInfo,
  type LlmResolvedModelInfo,
  type StreamChunk,
} from '@deepseek-ai/dsh-llm'
import { failed } from '../../abi/convert/chunks.ts'
import { toPiContext } from '../../abi/convert/context.ts'
import { toLevel, toResolvedModel } from '../../abi/convert/efforts.ts'
import { fromHost } from '../../abi/dsh/compat/log.ts'
import { imagesOf } from '../../abi/dsh/session/images.ts'
import { messageOf } from '../../abi/protocol/channel.ts'
import type { ModelRequest, PiRoute } from '../../abi/protocol/models.ts'
import { settledLogins } from './auth-file.ts'
import type { ProcessLink } from './process-link.ts'

interface Routes {
  link: ProcessLink
  names: { providerOf(route: string): string | undefined }
  get(provider: string | undefined): PiRoute | undefined
  update(fetch: string[]): Promise<void>
  updateIfStale(): Promise<void>
}

export class PiAdapter extends LlmAdapter {
  private readonly ctx: Context
  private readonly routes: Routes

  constructor(ctx: Context, routes: Routes) {
    super()
    this.ctx = ctx
    this.routes = routes
  }

  override providerInfo(route: string): LlmProviderInfo {
    const { id = route, name = route } = this.routes.get(this.routes.names.providerOf(route)) ?? {}
    return { id: route, name: id === route ? name : `${name} (Pi)` }
  }

  override async listModels(route: string): Promise<LlmModelInfo[]> {
    const provider = this.routes.names.providerOf(route)
    await this.routes.updateIfStale()
    return (this.routes.get(provider)?.models ?? []).map(model => toResolvedModel(route, model))
  }

  override async resolveModel(route: string, id: string): Promise<LlmResolvedModelInfo> {
    const { routes } = this
    const provider = routes.names.providerOf(route) ?? route
    const models = () => routes.get(provider)?.models ?? []
    const find = () => models().find(model => model.id === id)
    if (!find()) await routes.updateIfStale()
    if (!find()) await routes.update([provider])
    const model = find()
    if (model) return toResolvedModel(route, model)
    const ids = models().map(known => known.id)
    const next = ids.length > 0 ? `It has: ${ids.slice(0, 30).join(', ')}` : `Run /login ${provider}`
    throw new Error(`pi2dsh: ${provider} has no model "${id}". ${next}${ids.length > 30 ? ', …' : '.'}`)
  }

  async *stream(options: GenerateOptions): AsyncIterable<StreamChunk> {
    const request = await this.toRequest(options)
    if (this.routes.get(request.provider)?.grounds.includes('login')) await settledLogins()
    // Ends the provider's request when DSH stops reading, too.
    const stopped = new AbortController()
    const signal = AbortSignal.any([stopped.signal, ...(options.signal ? [options.signal] : [])])
    const source = new EventEmitter()
    const batches = on(source, 'chunks', { signal, close: ['end'] }) as AsyncIterable<[StreamChunk[]]>
    const emit = (chunks: StreamChunk[]): void => void source.emit('chunks', chunks)
    let lost = false
    const agent = options.sessionId && this.ctx.get('agents')?.get(options.sessionId)
    void this.routes.link
      .run(
        running => running.channel.call.streamRoute(request, emit, signal).finally(() => (lost = !running.alive)),
        agent,
      )
      // DSH retries on TRANSPORT, which carries a turn over a reload of the packages.
      .catch(error => emit([failed({ code: lost ? 'TRANSPORT' : 'PI_PROVIDER_ERROR', message: messageOf(error) })]))
      .finally(() => source.emit('end'))
    try {
      for await (const [chunks] of batches) {
        yield* chunks
        if (chunks.at(-1)?.type === 'finish') return
      }
    } finally {
      stopped.abort()
    }
  }

  private async toRequest(options: GenerateOptions): Promise<ModelRequest> {
    const { provider: route, model, purpose, reasoningEffort, temperature, maxTokens, sessionId } = options
    return {
      provider: this.routes.names.providerOf(route) ?? route,
      model,
      // A title has a budget of a few tokens, which reasoning would use up.
      thinkingLevel: purpose === 'session-title' ? 'off' : toLevel({}, reasoningEffort),
      temperature,
      maxTokens,
      sessionId: purpose ? undefined : sessionId,
      ...(await toPiContext({ ...options, messages: options.messages.map(fromHost) }, imagesOf(this.ctx))),
    }
  }
}
