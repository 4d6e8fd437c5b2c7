/**
 * The class that an adapter extends. It is DSH's own where that can be imported, since DSH adds methods to it between
 * releases. A failed static import would abort DSH's boot.
 */
import type { LlmAdapter } from '@deepseek-ai/dsh-llm'

/** The defaults that DSH up to 0.1.1 calls and our adapter does not define. */
class Fallback {
  providerRetryPolicy(): undefined {}

  async prepareCall(this: LlmAdapter, provider: string, model: string, signal?: AbortSignal) {
    return { model: await this.resolveModel(provider, model, signal), stream: this.stream.bind(this) }
  }
}

const llm = await import('@deepseek-ai/dsh-llm').catch(() => undefined)

export const AdapterBase = llm?.LlmAdapter ?? (Fallback as unknown as typeof LlmAdapter)
