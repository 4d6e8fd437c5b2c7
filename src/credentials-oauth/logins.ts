/** The Cordis service `pi2dshLogins`: who is signed in, and their tokens. */
import { type LoginMethod, RESERVED_FOR_PI, RESERVED_REASON } from '../abi/protocol/logins.ts'
import { readLogins, settledLogins } from './auth-file.ts'
import { providerOf, referenceTo } from './references.ts'
import type { Routes } from './routes.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    pi2dshLogins: Logins
  }
}

export interface LoginStatus {
  id: string
  name: string
  signedIn?: LoginMethod
  /** DSH's name for its route, and how many models that has, once a process has listed them. */
  route?: string
  models?: number
  /** The credential reference that stands for this login. */
  reference: string
}

/** Shown even when signed out. `/login` lists the rest, which takes a process. */
const PLANS = {
  'openai-codex': 'OpenAI Codex',
  anthropic: 'Anthropic',
  'github-copilot': 'GitHub Copilot',
  'kimi-coding': 'Kimi For Coding',
} as Record<string, string>

export class Logins {
  private readonly routes: Routes

  constructor(routes: Routes) {
    this.routes = routes
  }

  /** The stored logins, then the main plans. It holds no secret and starts no process; a damaged auth.json throws. */
  list(): LoginStatus[] {
    const stored = readLogins()
    const { byProvider } = this.routes.names
    return [...new Set([...stored.keys(), ...Object.keys(PLANS)])].map(id => {
      const { name = id, models = [] } = this.routes.get(id) ?? {}
      return {
        id,
        name: name === id && Object.hasOwn(PLANS, id) ? PLANS[id]! : name,
        reference: referenceTo(id),
        ...(stored.has(id) && { signedIn: stored.get(id) }),
        ...(models.length > 0 && { route: byProvider[id], models: models.length }),
      }
    })
  }

  has(reference: string): boolean {
    try {
      const stored = readLogins()
      return stored.has(providerOf(reference, [...stored.keys()]))
    } catch {
      // A request on this reference names the damaged file.
      return false
    }
  }

  /** The token that `reference` stands for. Pi refreshes it first if it is about to expire. */
  async token(reference: string): Promise<string> {
    const stored = await settledLogins()
    const provider = providerOf(reference, [...stored.keys()])
    if (provider === RESERVED_FOR_PI) throw new Error(RESERVED_REASON)
    if (!stored.has(provider)) throw new Error(`pi2dsh: ${reference} has no login behind it. Run /login ${provider}.`)
    return this.routes.link.retrying(running => running.channel.call.loginToken(provider))
  }
}
