/** Turns a provider's failure into one that DSH can act on and the user can read, with no secret in it. */
import type { LlmFailure } from '@deepseek-ai/dsh-llm'
import { pi, piAi } from '../../../vendor/pi.ts'
import type { PiAi } from '../../../vendor/types.ts'
import { redact } from '../../common/secrets.ts'

/** Pi's own words for a login that it could not use. */
const NO_LOGIN = /^(OAuth refresh failed|OAuth auth derivation failed|Provider is not configured)/

/** The secrets that auth.json holds for `provider` right now. */
export function storedSecrets(provider: string): string[] {
  const stored = pi.readStoredCredential(provider)
  const values = stored?.type === 'oauth' ? [stored.access, stored.refresh] : [stored?.key]
  return values.filter(value => typeof value === 'string')
}

export function readable(text: string, secrets: string[]): string {
  // Some of Pi's flows put a stack trace into the message.
  return redact(text, secrets)
    .replace(/; stack=[^]*/, '')
    .replace(/[.\s]+$/, '')
}

export const lapsed = (provider: string, cause: string): string =>
  `pi2dsh: the ${provider} login did not work (${cause}). Run /login ${provider} to sign in again.`

/** The codes are DSH's: it compacts on the first, and retries on RATE_LIMIT and SERVER. */
export function toFailure(message: PiAi.AssistantMessage, provider: string, secrets: string[]): LlmFailure {
  const text = readable(message.errorMessage || `${provider} failed without a message`, secrets)
  if (message.stopReason === 'aborted') return { code: 'ABORTED', message: text }
  if (piAi.isContextOverflow(message)) return { code: 'CONTEXT_WINDOW_EXCEEDED', message: text }
  // Not AUTH, for which DSH's page shows a sentence of its own about API keys.
  if (NO_LOGIN.test(text) || /\b401\b/.test(text))
    return { code: 'INVALID_CREDENTIAL', message: lapsed(provider, text) }
  if (!piAi.isRetryableAssistantError(message)) return { code: 'PI_PROVIDER_ERROR', message: text }
  return { code: /\b429\b|rate.?limit/i.test(text) ? 'RATE_LIMIT' : 'SERVER', message: text }
}
