/** The plugin's state inside DSH, for one activation. It is the Cordis service `pi2dsh`. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { type Config, hasPackages, packageEntries } from '../../config.ts'
import { Logs } from '../common/logs.ts'
import { redact } from '../common/secrets.ts'
import type { Contributions, LoadOptions, LoadReport, Notice, Report, Surface } from '../protocol/api.ts'
import { messageOf } from '../protocol/channel.ts'
import { LOCK_FILE, type Places, type Problem } from '../protocol/packages.ts'
import { parentOf } from './compat/agents.ts'
import { createScope } from './compat/port/imports.ts'
import { placesOf, type Profile, profileOf, servesProgram } from './compat/profile.ts'
import { Halt } from './safety/halt.ts'
import { holdCallsUntilSuccessor } from './safety/handover.ts'
import { IdleLimit, isIdle } from './session/idle.ts'
import { SetAside } from './process/set-aside.ts'
import type { DshLoop } from './loop/loop.ts'
import { NoNodeError } from './process/node.ts'
import { Pool } from './process/pool.ts'
import type { ExtensionProcess } from './process/process.ts'
import type { Session } from './session/session.ts'

declare module '@deepseek-ai/cordis' {
  interface Context {
    pi2dsh: Host
  }
  interface Events {
    /** A process has started. Serve calls on its channel now. */
    'pi2dsh/process'(process: ExtensionProcess): void
    'pi2dsh/loaded'(process: ExtensionProcess, report: LoadReport): void
    /** A root agent has been adopted. It may never need a process. */
    'pi2dsh/session'(session: Session): void
    /** Awaited before a session's next request: once at its start, and again whenever it gets a new process. */
    'pi2dsh/prepare'(session: Session): void | Promise<void>
    /** `/pi status` is being written. A feature may add lines about the session. */
    'pi2dsh/status'(session: Session | undefined, lines: string[]): void
    /** Something to show. Without a session id it concerns all sessions. */
    'pi2dsh/notice'(notice: Notice, sessionId: string | undefined): void
    /** A package has replaced one session with another. */
    'pi2dsh/moved'(from: Session, to: Session): void
  }
}

/** More problems than this are dropped, oldest first. */
const MAX_PROBLEMS = 200

const MAX_PROBLEM_LENGTH = 4000

export function describeProblem({ package: subject, message }: Problem): string {
  // The label of an entry, such as `piPackages[2] "./tools"`, begins the sentence.
  return stripVTControlCharacters(subject ? `${subject}${subject.endsWith('"') ? '' : ':'} ${message}` : message)
}

const keyOf = (problem: Problem): string => describeProblem(problem).slice(0, MAX_PROBLEM_LENGTH)

export class Host {
  readonly ctx: Context
  readonly config: Config
  readonly places: Places
  readonly profile: Profile
  readonly pool = new Pool(this)
  readonly logs: Logs
  readonly setAside: SetAside
  readonly halt: Halt
  readonly idleLimit: IdleLimit
  /** By session id. A subagent has no entry of its own. */
  readonly sessions = new Map<string, Session>()
  /** The agents that a Pi loop follows, by session id. */
  readonly conversations = new Map<string, DshLoop>()
  /** What the configured packages offered when they last loaded. */
  contributions: Contributions | undefined
  private readonly problems = new Map<string, Report>()

  constructor(ctx: Context, config: Config) {
    this.ctx = ctx
    this.config = config
    this.places = placesOf(ctx)
    this.profile = profileOf(ctx)
    this.logs = new Logs(this.places.home)
    this.halt = new Halt(this)
    this.setAside = new SetAside(this)
    this.idleLimit = new IdleLimit(this)
    ctx.provide('pi2dsh', this)
    ctx.effect(() => () => {
      const stopped = this.pool.close()
      if (this.profile !== 'headless' && this.setAside.guardNames.length > 0) holdCallsUntilSuccessor(this, stopped)
      return stopped
    })
    ctx.on('pi2dsh/loaded', (_, report) => void (this.contributions = report))
    ctx.on('pi2dsh/process', started =>
      started.channel.serve({
        progress: line => void process.stderr.write(`pi2dsh: ${redact(line)}\n`),
        report: problem => {
          if (started.phase === 'loading' && problem.severity === 'error') this.halt.noteError(started, keyOf(problem))
          this.report(problem, this.sessionOn(started)?.id)
        },
      }),
    )
  }

  get surface(): Surface {
    if (this.profile === 'headless') return process.stdin.isTTY && process.stderr.isTTY ? 'terminal' : 'none'
    if (this.profile === 'web') return 'web'
    return this.ctx.get('userQuestions') && !servesProgram(this.ctx) ? 'questions' : 'none'
  }

  get loadOptions(): LoadOptions {
    const { flags, importPiSettings, trustProject, timeouts } = this.config
    const { places, surface } = this
    const [entries, setAside] = [packageEntries(this.config), this.setAside.names]
    const partial = this.halt.mistakes.length > 0
    return { entries, partial, places, surface, flags, importPiSettings, trustProject, timeouts, setAside }
  }

  get hasPackages(): boolean {
    return hasPackages(this.config)
  }

  /** Whether a session in `cwd` could have any Pi resource. */
  needsProcess(cwd: string): boolean {
    // Nothing can lift the halt within a headless run, and a package's command would end it with success.
    if (this.profile === 'headless' && this.halt.reason()) return false
    // Only Pi's code can say whether the project of an MCP file is trusted.
    const asksTrust = this.config.mcp && !this.config.trustProject && existsSync(join(cwd, '.mcp.json'))
    return this.hasPackages || asksTrust || existsSync(join(cwd, '.pi'))
  }

  /** Loads the packages. Only with `strict` does it wait for them. Never rejects. */
  async start(): Promise<void> {
    if (this.halt.mistakes.length > 0) return
    const failed = (error: unknown): void => {
      // The first session that needs a Node says that there is none.
      if (!(error instanceof NoNodeError)) this.reportFailure(error)
    }
    if (!this.hasPackages) return this.dropPins().catch(failed)
    const loading = this.pool.warm().catch(failed)
    if (this.config.strict) await loading
  }

  /** Once the last entry is gone, one more process runs, to remove its pins and its folders in the store. */
  private async dropPins(): Promise<void> {
    if (existsSync(join(this.places.profile, LOCK_FILE))) await (await this.pool.take(process.cwd())).stop()
  }

  /** Runs work that has no session on a live process or the spare. */
  async withProcess<T>(work: (process: ExtensionProcess) => Promise<T>): Promise<T> {
    const running = await this.pool.any()
    return running.channel.hold(() => work(running))
  }

  /** The session whose packages apply to `agent`: its own, or for a subagent that of its root. */
  sessionOf(agent: Agent | undefined): Session | undefined {
    while (agent && !this.sessions.has(agent.id)) agent = parentOf(this.ctx, agent)
    return agent && this.sessions.get(agent.id)
  }

  /** A context for what should exist for a subagent alone, and go with it or with the plugin. */
  scopeOf(agent: Agent): Context {
    const scope = createScope(this.ctx, agent)
    scope.ctx.on('agent/disposed', ended => {
      if (ended.agent === agent) scope.dispose().catch(error => this.reportFailure(error))
    })
    return scope.ctx
  }

  sessionOn(running: ExtensionProcess): Session | undefined {
    return this.sessions.values().find(session => session.process === running)
  }

  /** Tells the user about a problem, once. */
  report(problem: Report, sessionId?: string): void {
    if (!this.problems.has(keyOf(problem))) this.alert(problem, sessionId)
  }

  /** Tells the user about a problem, even if it has happened before. */
  alert(given: Report, sessionId?: string): void {
    const problem = { ...given, message: redact(given.message).slice(0, MAX_PROBLEM_LENGTH) }
    const text = describeProblem(problem)
    this.problems.set(keyOf(given), problem)
    if (this.problems.size > MAX_PROBLEMS) this.problems.delete(this.problems.keys().next().value!)
    if (problem.quiet) return
    process.stderr.write(`pi2dsh: ${text}\n`)
    this.ctx.emit('pi2dsh/notice', { level: problem.severity, text, package: problem.package }, sessionId)
  }

  reportFailure(error: unknown, sessionId?: string): void {
    if (!this.pool.closed) this.report({ severity: 'error', message: messageOf(error) }, sessionId)
  }

  status(session?: Session): Pick<Contributions, 'packages'> & { problems: Problem[] } {
    const packages = (session?.contributions ?? this.contributions)?.packages ?? []
    return { packages, problems: [...this.problems.values()] }
  }

  /** Loads the packages afresh: for `first` at once, and for each other session when it is idle and next used. */
  async reload(first?: Session): Promise<void> {
    this.problems.clear()
    this.setAside.clear()
    this.pool.outdate()
    const free = [...this.sessions.values()].filter(each => each === first || !each.process || isIdle(this, each))
    await Promise.all(free.map(session => session.suspend('reload')))
    this.idleLimit.check()
    await first?.ready()
  }
}
