/** Reaches the extension processes from a row that outlives it. Work that arrives during a reload waits for the new one. */
import { once } from 'node:events'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Service } from '../../abi/dsh/session/sessions.ts'
import type { ExtensionProcess } from '../../abi/dsh/process/process.ts'

/** A reload takes a few seconds. */
const WAIT_MS = 30_000

export class ProcessLink {
  private readonly arrivals = new EventTarget()
  private service: Service | undefined

  constructor(ctx: Context, arrived: (service: Service) => void) {
    ctx.inject(['pi2dsh'], scoped => {
      const service = (this.service = scoped.pi2dsh)
      scoped.effect(() => () => void (this.service === service && (this.service = undefined)))
      arrived(service)
      this.arrivals.dispatchEvent(new Event('service'))
    })
  }

  /** Runs `work` in the process of the agent's session, or in any other if that has none. */
  async run<T>(work: (running: ExtensionProcess) => Promise<T>, agent?: Agent): Promise<T> {
    const service = await this.current()
    const own = service.sessions.of(agent)?.process
    return own?.usable ? own.channel.hold(() => work(own)) : service.pool.withAny(work)
  }

  /** Like `run`, for work that can be done twice: it starts again if its process ends under it. */
  async retrying<T>(work: (running: ExtensionProcess) => Promise<T>): Promise<T> {
    const service = await this.current()
    let used: ExtensionProcess | undefined
    try {
      return await service.pool.withAny(running => work((used = running)))
    } catch (error) {
      if (used ? used.alive : !service.pool.closed) throw error
      return this.run(work)
    }
  }

  /** The running service, once there is one. */
  async current(): Promise<Service> {
    const signal = AbortSignal.timeout(WAIT_MS)
    while (!this.service || this.service.pool.closed) {
      await once(this.arrivals, 'service', { signal }).catch(cause => {
        throw new Error("pi2dsh: Pi's logins and models need the pi2dsh row, which is not running", { cause })
      })
    }
    return this.service
  }
}
