/** The `credentials` service: Pi's logins under `PI2DSH_OAUTH_<PROVIDER>`, and DSH's own provider for all the rest. */
import type { Context } from '@deepseek-ai/cordis'
import type { CredentialProvider } from '@deepseek-ai/dsh-credentials'
import type { Logins } from './logins.ts'
import { isLoginReference, providerOf } from './references.ts'
import type {} from './stock.ts'

export const name = 'pi2dsh-credentials'
export const inject = ['pi2dshStockCredentials']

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

/** Forwards by name, so that methods which later DSH releases add keep working. */
export function decorate(stock: object, own: object): object {
  const member = (key: string | symbol): unknown => {
    // Cordis marks its services with symbols, and would use them to reach past this object.
    const value: unknown = typeof key === 'symbol' ? undefined : Reflect.get(stock, key)
    if (typeof value !== 'function' || key === 'constructor') return value
    return (...args: unknown[]) => {
      const ours = Object.hasOwn(own, key) && isLoginReference(args[0])
      return Reflect.apply(ours ? Reflect.get(own, key) : value, stock, args)
    }
  }
  return new Proxy({}, { get: (_target, key) => member(key), has: (_target, key) => member(key) !== undefined })
}

export function apply(ctx: Context): void {
  const service: string = 'credentials'
  ctx.provide(service, decorate(ctx.pi2dshStockCredentials, loginMethods(ctx)))
}
