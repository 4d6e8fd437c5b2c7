/** The state of one extension process: its packages, and the session that it serves. */
import { pi } from '../../vendor/pi.ts'
import { settleLoad } from './packages/resolve/assemble.ts'
import { resolvePackages, type ResolveOptions } from './packages/resolve/resolve.ts'
import type { DshApi, LoadOptions, LoadReport, PiApi, Report } from '../protocol/api.ts'
import { capabilities, type CapabilityName } from '../protocol/capabilities/index.ts'
import type { Channel } from '../protocol/channel.ts'
import { contributionsOf } from './loader/contributions.ts'
import type { PiLoop } from './loop/loop.ts'
import { Resources } from './loader/resources.ts'
import type { OpenSession } from './session/session.ts'
import { currentPackage } from './process/supervise.ts'

export class PiHost {
  readonly channel: Channel<DshApi, PiApi>
  readonly options: LoadOptions
  /** The session's own folder, which holds its project. */
  readonly cwd = process.cwd()
  readonly resources: Resources
  /** The loops that follow a DSH agent, by session id: the root session's and those of child agents. */
  readonly loops = new Map<string, PiLoop>()
  /** Run in order once the packages have loaded, before DSH gets the report. */
  readonly afterLoad: (() => void | Promise<void>)[] = []
  /** Run in order for each new session, before its `session_start`. */
  readonly beforeStart: ((session: OpenSession) => void | Promise<void>)[] = []
  /** Run in order after the last `session_shutdown`, before the process is ended. */
  readonly beforeExit: (() => void | Promise<void>)[] = []
  session: OpenSession | undefined
  projectTrusted = false
  private announcing = false

  constructor(channel: Channel<DshApi, PiApi>, options: LoadOptions) {
    this.channel = channel
    this.options = options
    this.resources = new Resources(this)
  }

  /** The folder that the session works in now. */
  get directory(): string {
    return this.session?.loop.calls.directory.current ?? this.cwd
  }

  get resolveOptions(): ResolveOptions {
    return { ...this.options, progress: line => this.channel.tell.progress(line) }
  }

  async load(): Promise<LoadReport> {
    pi.initTheme()
    const { packages, problems } = await resolvePackages(this.resolveOptions)
    for (const problem of problems) this.channel.tell.report(problem)
    const failed = await this.resources.add(packages)
    const stale = await settleLoad(failed, this.resources.getExtensions().errors)
    for (const hook of this.afterLoad) await hook()
    const complete = failed.length === 0 && problems.every(problem => problem.severity !== 'error')
    return { ...contributionsOf(this), stale, complete }
  }

  /** Tells the user, once. The package is the one whose code is running, unless `details` names another. */
  report(message: string, details: Partial<Report> = {}): void {
    this.channel.tell.report({ severity: 'error', message, ...details, package: details.package ?? currentPackage() })
  }

  /**
   * Says that the running package uses `name`, if the capability table has it as unavailable. Use `quiet` for a
   * registration: it costs the user nothing until it is needed, and a healthy start prints nothing.
   */
  reportUnavailable(name: CapabilityName, quiet = false): void {
    const { status, note } = capabilities[name] ?? {}
    if (status === 'unavailable')
      this.report(`uses ${name}, which is unavailable. ${note}`, { severity: 'warning', quiet })
  }

  /** Sends the session's commands and skills to DSH again, once for a burst of changes. */
  announce(): void {
    if (this.announcing || !this.session) return
    this.announcing = true
    queueMicrotask(() => {
      this.announcing = false
      this.channel.tell.contribute(contributionsOf(this))
    })
  }
}
