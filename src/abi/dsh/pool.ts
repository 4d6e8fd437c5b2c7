/** Starts extension processes, keeps one loaded spare, and ends them all with the plugin. */
import { ensurePi } from '../../vendor/locate.ts'
import type { Host } from './host.ts'
import { ExtensionProcess } from './process.ts'

export class Pool {
  private readonly host: Host
  private readonly processes = new Set<ExtensionProcess>()
  private spare: { cwd: string; process: Promise<ExtensionProcess> } | undefined
  closed = false

  constructor(host: Host) {
    this.host = host
  }

  /** The spare, which is started if there is none. Resolves when its packages have loaded. */
  warm(cwd = process.cwd()): Promise<ExtensionProcess> {
    if (this.spare) return this.spare.process
    const spare = (this.spare = { cwd, process: this.start(cwd) })
    const forget = (): void => void (this.spare === spare && (this.spare = undefined))
    spare.process.then(started => started.exited).then(forget, forget)
    return spare.process
  }

  /** A loaded process of its own for a session in `cwd`. */
  take(cwd: string): Promise<ExtensionProcess> {
    if (this.spare?.cwd !== cwd) {
      this.dropSpare()
      return this.start(cwd)
    }
    const taken = this.spare.process
    this.spare = undefined
    return taken
  }

  /** Any loaded process, for work that has no session. */
  async any(): Promise<ExtensionProcess> {
    const live = [...this.processes].find(candidate => candidate.alive)
    if (!live) return this.warm()
    await live.loaded
    return live
  }

  dropSpare(): void {
    this.spare?.process.then(
      spare => spare.stop(),
      () => {},
    )
    this.spare = undefined
  }

  async close(): Promise<void> {
    this.closed = true
    await Promise.all([...this.processes].map(running => running.stop()))
  }

  private async start(cwd: string): Promise<ExtensionProcess> {
    const { host } = this
    const piRoot = await ensurePi(host.places.home)
    if (this.closed) throw new Error('the plugin is stopping')
    const started = new ExtensionProcess(piRoot, cwd, host.loadOptions)
    this.processes.add(started)
    void started.exited.then(() => this.processes.delete(started))
    host.ctx.emit('pi2dsh/process', started)
    const report = await started.loaded.catch(async (error: unknown) => {
      await started.stop()
      throw error
    })
    if (report.stale) {
      await started.stop()
      return this.start(cwd)
    }
    host.ctx.emit('pi2dsh/loaded', started, report)
    return started
  }
}
