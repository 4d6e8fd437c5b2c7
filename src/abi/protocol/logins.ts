/** What the two sides say about logins. Pi's flows run in the extension process, and DSH shows their steps. */
import type { PiAi } from '../../vendor/types.ts'

/** Google approved the OAuth client of this provider for Pi alone; Pi's README tells other programs not to use it. */
export const RESERVED_FOR_PI = 'google-ai-ultra'

export const RESERVED_REASON = `pi2dsh: Google allows the ${RESERVED_FOR_PI} sign-in in Pi only. Run /login google to use a Gemini API key.`

export type LoginMethod = PiAi.AuthType

export interface LoginProvider {
  id: string
  name: string
  /** What the provider calls its account sign-in, such as "Anthropic (Claude Pro/Max)". */
  accountName?: string
  methods: LoginMethod[]
  /** The kind of credential that auth.json holds for it. */
  signedIn?: LoginMethod
}

type WithoutSignal<T> = T extends unknown ? Omit<T, 'signal'> : never

export type LoginPrompt = WithoutSignal<PiAi.AuthPrompt>

export type LoginStep =
  PiAi.AuthEvent | { type: 'prompt'; id: string; prompt: LoginPrompt } | { type: 'withdraw'; id: string }

declare module './api.ts' {
  interface PiApi {
    loginProviders(): LoginProvider[]
    /** Returns once the credential is on disk and the routes are published. The text is a warning, if there is one. */
    login(
      provider: string,
      method: LoginMethod,
      show: (step: LoginStep) => void,
      signal: AbortSignal,
    ): string | undefined
    answerLogin(promptId: string, answer: string): void
    logout(provider: string): void
    /** A bearer token or key of a stored login, refreshed if it is about to expire. */
    loginToken(provider: string): string
  }
}
