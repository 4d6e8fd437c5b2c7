/** The `credentials` service: Pi's logins under `PI2DSH_OAUTH_<PROVIDER>`, and DSH's own provider for all the rest. */
import type { Context } from '@deepseek-ai/cordis'
import type { CredentialProvider } from '@deepseek-ai/dsh-credentials'
import { unwrapped } from '../abi/dsh/compat/unwrapped.ts'
import type { Logins } from './logins.ts'
import { isLoginReference, providerOf } from './references.ts'

export const name = 'pi2dsh-credentials'
export const inject: string[] = []

const SOURCE = 'pi-login'

type ReferenceMethods = Pick<CredentialProvider, 'resolve' | 'describe' | 'set' | 'unset'>

function loginMethods(ctx: Context): ReferenceMethods {
  // Looked up for each call: were it injected, a reload of that row would take every DSH credential away.
  const logins = (): Logins => {
    const service = ctx.get('pi2dshLogins')
    if (!service) throw new Error('pi2dsh: PI2DSH_OAUTH_* references need the pi2dsh-login row, which is not running')
    return service
  }
  const refuse = (reference: string, command: string): Promise<never> =>
    Promise.reject(new Error(`pi2dsh: ${reference} stands for a Pi login; run /${command} ${providerOf(reference)}`))
  return {
    resolve: async reference => ({ value: await logins().token(reference), source: SOURCE }),
    async describe(reference) {
      const configured = ctx.get('pi2dshLogins')?.has(reference) ?? false
      return { configured, writable: false, ...(configured && { source: SOURCE }) }
    },
    set: reference => refuse(reference, 'login'),
    unset: reference => refuse(reference, 'logout'),
  }
}

/** Off-contract: answers our references in the place of the service's own methods, for as long as `ctx` lives. */
function extend(ctx: Context): void {
  const service = unwrapped<Record<string, (...args: unknown[]) => unknown>>(ctx.get('credentials'))
  for (const [method, ours] of Object.entries(loginMethods(ctx))) {
    const stock = service[method]!
    ctx.effect(() => {
      service[method] = function (...args) {
        return Reflect.apply(isLoginReference(args[0]) ? ours : stock, this, args)
      }
      return () => void (service[method] = stock)
    })
  }
}

export function apply(ctx: Context): void {
  ctx.inject(['credentials'], extend)
}
