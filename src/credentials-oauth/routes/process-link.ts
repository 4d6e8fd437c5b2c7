/** Reaches the extension host from a row that outlives it. Work that arrives during a reload waits for the new one. */
import { once } from 'node:events'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Host } from '../../abi/dsh/main.ts'
import type { ExtensionProcess } from '../../abi/dsh/process/process.ts'

/** A reload takes a few seconds. */
const WAIT_MS = 30_000

export class ProcessLink {
  private readonly arrivals = new EventTarget()
  private host: Host | undefined

  constructor(ctx: Context, arrived: (host: Host) => void) {
    ctx.inject(['pi2dsh'], scoped => {
      const host = (this.host = scoped.pi2dsh)
      scoped.effect(() => () => void (this.host === host && (this.host = undefined)))
      arrived(host)
      this.arrivals.dispatchEvent(new Event('host'))
    })
  }

  /** Runs `work` in the process of the agent's session, or in any other if that has none. */
  async run<T>(work: (running: ExtensionProcess) => Promise<T>, agent?: Agent): Promise<T> {
    const host = await this.current()
    const own = host.sessionOf(agent)?.process
    return own?.usable ? own.channel.hold(() => work(own)) : host.withProcess(work)
  }

  /** Like `run`, for work that can be done twice: it starts again if its process ends under it. */
  async retrying<T>(work: (running: ExtensionProcess) => Promise<T>): Promise<T> {
    const host = await this.current()
    let used: ExtensionProcess | undefined
    try {
      return await host.withProcess(running => work((used = running)))
    } catch (error) {
      if (used ? used.alive : !host.pool.closed) throw error
      return this.run(work)
    }
  }

  /** The running host, once there is one. */
  async current(): Promise<Host> {
    const signal = AbortSignal.timeout(WAIT_MS)
    while (!this.host || this.host.pool.closed) {
      await once(this.arrivals, 'host', { signal }).catch(cause => {
        throw new Error("pi2dsh: Pi's logins and models need the pi2dsh row, which is not running", { cause })
      })
    }
    return this.host
  }
}
