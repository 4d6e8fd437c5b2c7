/** Counts each package's faults, sets aside one that keeps failing, and denies tool calls while a guard is missing. */
import type { PackageStatus } from '../../protocol/api.ts'
import { messageOf } from '../../protocol/channel.ts'
import { GUARD_EVENTS } from '../../protocol/supervision.ts'
import type { Host } from '../main.ts'
import type { ExtensionProcess, Fault } from './process.ts'
import type { Session } from '../session/session.ts'
import { KnownGuards } from '../safety/known-guards.ts'

const MAX_FAULTS = 3

/** An older fault is forgotten, so that a DSH that runs for weeks keeps a package that fails now and then. */
const MEMORY_MS = 60 * 60_000

export class SetAside {
  /** Why each package is set aside. */
  private readonly reasons = new Map<string, string>()
  private readonly faults = new Map<string, number[]>()
  /** Every package that has had a guard since the plugin started. A reload does not clear it. */
  private readonly guards = new Set<string>()
  private readonly known: KnownGuards
  private readonly host: Host

  constructor(host: Host) {
    this.host = host
    this.known = new KnownGuards(host.places, host.config)
    host.ctx.on('pi2dsh/loaded', (_, { packages }) => this.remember(packages, false))
    host.ctx.on('pi2dsh/prepare', ({ process: running, contributions }) => {
      if (running && contributions) this.remember(contributions.packages, true)
    })
    host.ctx.on('pi2dsh/process', running =>
      running.channel.serve({
        guarding: name => {
          this.guards.add(name)
          if (running.phase !== 'loading' && host.contributions) this.remember(host.contributions.packages, false)
        },
        hung: name => this.hung(running, name),
        hungAtLoad: name => void (running.outdated || this.hungAtLoad(name)),
      }),
    )
  }

  get names(): string[] {
    return [...this.reasons.keys()]
  }

  get hasGuards(): boolean {
    return this.guards.size > 0
  }

  /** Every guard that the profile is known to have, from earlier runs too. */
  get guardNames(): string[] {
    return [...new Set([...this.guards, ...this.known.names])]
  }

  /** Why no tool may run for a session on this process, or on none, if a guard is missing there. */
  denial(running: ExtensionProcess | undefined): string | undefined {
    const missing = this.missingGuards(running).join(', ')
    if (!missing) return undefined
    return `the call was denied, because a Pi package that checks tool calls is not running: ${missing}. The user can run /pi reload, or remove it from piPackages.`
  }

  clear(): void {
    this.reasons.clear()
    this.faults.clear()
  }

  /** Tells the user why a process has ended. A fault before its session has started would only repeat. */
  record(running: ExtensionProcess, { package: name, what }: Fault): void {
    const { host } = this
    const sessionId = host.sessionOn(running)?.id
    host.logs.write(name, `[pi2dsh] ${what}\n`)
    const restarts = 'It starts again when it is next needed.'
    // Code from before a reload says nothing about the package as it is now.
    if (!name || running.outdated) {
      // Whoever waits for a start reports its failure.
      if (running.phase === 'serving')
        host.alert({ package: name, severity: 'error', message: `${what}. ${restarts}` }, sessionId)
      return
    }
    // Several processes may be loading the same package.
    if (running.phase === 'loading' && this.reasons.has(name)) return
    const count = this.count(name)
    if (running.phase === 'serving' && count < MAX_FAULTS && !this.reasons.has(name)) {
      const message = `${what}. ${restarts} This is fault ${count} of ${MAX_FAULTS} before the package is set aside; see /pi logs ${name}.`
      return host.alert({ package: name, severity: 'error', message }, sessionId)
    }
    this.reasons.set(name, what)
    host.pool.dropLoadedSpare()
    host.alert({ package: name, severity: 'error', message: this.explain(name) }, sessionId)
  }

  /** Tells a session that starts later which packages it runs without. */
  remind(session: Session, names: string[]): void {
    for (const name of names.filter(each => this.reasons.has(each))) {
      const text = `${name}: ${this.explain(name)}`
      this.host.ctx.emit('pi2dsh/notice', { level: 'error', text, package: name }, session.id)
    }
  }

  private isGuard(name: string): boolean {
    return this.guards.has(name) || this.known.has(name)
  }

  private remember(packages: PackageStatus[], opened: boolean): void {
    if (this.host.halt.mistakes.length > 0) return
    try {
      this.known.learn(packages, this.guards, opened)
    } catch (error) {
      const message = `the next start will not know which packages check tool calls: ${messageOf(error)}`
      this.host.report({ severity: 'warning', message })
    }
  }

  private explain(name: string): string {
    const effect = this.isGuard(name)
      ? 'It checks tool calls, so every tool call is denied until then, or until it is removed from piPackages'
      : 'None of its tools or handlers run, guards included'
    return `${this.reasons.get(name)}. The package is set aside until /pi reload. ${effect}; see /pi logs ${name}.`
  }

  private count(name: string): number {
    const now = Date.now()
    const recent = [...(this.faults.get(name) ?? []).filter(time => now - time < MEMORY_MS), now]
    this.faults.set(name, recent)
    return recent.length
  }

  /** The only way to unload a package is to end its process. */
  private hung(running: ExtensionProcess, name: string): void {
    if (!running.usable || running.outdated || this.count(name) < MAX_FAULTS) return
    running.end({ package: name, what: 'its handlers keep running past timeouts.handlerMs' })
  }

  /** The process goes on without the package and reports that. Later ones are spared the wait. */
  private hungAtLoad(name: string): void {
    this.reasons.set(name, 'it did not load within timeouts.loadMs')
    this.host.report({ package: name, severity: 'error', message: this.explain(name), quiet: true })
  }

  private missingGuards(running: ExtensionProcess | undefined): string[] {
    if (!running) return this.guardNames
    const packages = this.host.sessionOn(running)?.contributions?.packages
    if (!packages) return []
    return packages
      .filter(({ name, extensions }) => extensions.failed > 0 && this.isGuard(name))
      .filter(({ events }) => !events.some(event => GUARD_EVENTS.includes(event)))
      .map(({ name }) => name)
      .concat(this.known.absentFrom(packages))
  }
}
