/**
 * Off-contract: lets another adapter take a route name that ours holds.
 *
 * DSH refuses a second adapter for a name and gives no notice beforehand, so a signed-in provider would break the boot
 * of, or an edit to, a route that the user configured under that name.
 */
import type { Context } from '@deepseek-ai/cordis'
import { unwrapped } from './unwrapped.ts'

type Claim = (names: string[], adapter: unknown, ...rest: unknown[]) => unknown

/** The first is private, and also sees a registration's `replace`. Both take the names and then the adapter. */
const CLAIM_METHODS = ['prepareRoutes', 'registerAdapter']

/** Calls `before` ahead of every registration of routes, for as long as `ctx` lives. */
export function onRouteClaim(ctx: Context, before: (names: readonly string[], adapter: unknown) => void): void {
  const service = unwrapped<Record<string, Claim | undefined>>(ctx.llm)
  const method = CLAIM_METHODS.find(name => typeof service[name] === 'function')
  if (!method) return
  const claim = service[method]!
  ctx.effect(() => {
    service[method] = function (this: unknown, names, adapter, ...rest) {
      before(names, adapter)
      return claim.call(this, names, adapter, ...rest)
    }
    return () => void (service[method] = claim)
  })
}
