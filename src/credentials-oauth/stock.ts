/**
 * Offers DSH's own credentials provider under a second name.
 *
 * The bundle patch moves that provider into an isolated realm so that ours can take the name `credentials`. This row
 * sits in the same realm, and is how ours reaches it.
 */
import type { Context } from '@deepseek-ai/cordis'
import type { CredentialProvider } from '@deepseek-ai/dsh-credentials'

declare module '@deepseek-ai/cordis' {
  interface Context {
    pi2dshStockCredentials: CredentialProvider
  }
}

export const name = 'pi2dsh-stock-credentials'
export const inject = ['credentials']

export function apply(ctx: Context): void {
  ctx.provide('pi2dshStockCredentials', ctx.credentials)
}
