/** A root DSH agent, and the extension process that serves it while it has one. */
import { setImmediate } from 'node:timers/promises'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Scope } from '@deepseek-ai/dsh-scope'
import type {} from '@deepseek-ai/dsh-session-title'
import type { Contributions, SessionInfo } from '../../protocol/api.ts'
import { messageOf } from '../../protocol/channel.ts'
import { Commands } from '../commands/commands.ts'
import { createScope } from '../compat/port/imports.ts'
import { conversationKeys } from './history.ts'
import type { Host } from '../main.ts'
import { DshLoop } from '../loop/loop.ts'
import type { ExtensionProcess } from '../process/process.ts'
import { internContributions } from '../process/intern.ts'
import { Skills } from '../commands/skills.ts'

/** After a failed start, the session goes on without a process for this long. */
const RETRY_MS = 60_000

export class Session {
  readonly id: string
  readonly agent: Agent
  readonly cwd: string
  /** Register through `scope.ctx` what should exist for this agent alone and go with the session or the plugin. */
  readonly scope: Scope
  readonly commands: Commands
  /** Absent when no package can apply to this session. */
  readonly conversation: DshLoop | undefined
  /** Set from before `session_start` until the process has gone or is being stopped. */
  process: ExtensionProcess | undefined
  contributions: Contributions | undefined
  /** Whether `ready` has resolved at least once. */
  prepared = false
  /** When the session last did anything, on the clock of `performance.now`. */
  lastUsed = 0
  private readonly host: Host
  private readonly skills: Skills
  private reason: SessionInfo['reason']
  private opening: Promise<ExtensionProcess | undefined> | undefined
  private closing: Promise<void> | undefined
  /** Set while `opening` is a start that failed. */
  private retryAt: number | undefined
  private releases = 0
  private disposed = false

  constructor(host: Host, agent: Agent, reason: SessionInfo['reason']) {
    this.host = host
    this.agent = agent
    this.id = agent.id
    this.cwd = agent.session.header.cwd ?? process.cwd()
    this.reason = reason
    this.scope = createScope(host.ctx, agent)
    this.commands = new Commands(host, this)
    this.skills = new Skills(this.scope.ctx)
    if (host.needsProcess(this.cwd)) {
      this.conversation = new DshLoop(host, agent, this.scope.ctx, () => this.ready())
      // Not before the process has been asked to open the session, which then runs beside this.
      setImmediate()
        .then(() => this.anticipate())
        .catch(error => host.reportFailure(error, this.id))
    }
  }

  /** Resolves when the session can take a request, with its process if it has one. Never rejects. */
  ready(): Promise<ExtensionProcess | undefined> {
    this.lastUsed = performance.now()
    if (this.retryAt && this.lastUsed >= this.retryAt) this.release()
    return (this.opening ??= this.open())
  }

  async describe(): Promise<SessionInfo> {
    const { session } = this.agent
    return {
      id: this.id,
      reason: this.reason,
      parent: session.header.parentSession,
      title: this.host.ctx.get('sessionTitle')?.get(session)?.title,
      keys: conversationKeys(session),
      host: await this.conversation!.restart(),
    }
  }

  contribute(contributions: Contributions): void {
    this.contributions = internContributions(contributions)
    this.commands.set(this.contributions.commands)
    this.skills.set(this.contributions.skills)
  }

  /** Offers what the packages offered when they last loaded, until the session's own process has said. */
  anticipate(): void {
    const { contributions } = this.host
    if (!contributions || !this.conversation || this.contributions || this.disposed || this.host.pool.closed) return
    this.commands.set(contributions.commands)
    this.skills.set(contributions.skills)
  }

  /** Ends the process after `session_shutdown`. The next use of the session starts another. */
  async suspend(reason: 'quit' | 'reload'): Promise<void> {
    const running = this.release()
    if (reason === 'reload' && this.contributions) this.reason = reason
    if (running) await (this.closing = running.stop(reason))
  }

  async dispose(): Promise<void> {
    this.disposed = true
    this.conversation?.dispose()
    await Promise.all([this.suspend('quit'), this.scope.dispose()])
  }

  /** Gives up the process without ending it. */
  release(): ExtensionProcess | undefined {
    const running = this.process
    if (running || !this.conversation || this.retryAt) {
      this.process = this.opening = this.retryAt = undefined
      this.releases++
    }
    return running
  }

  /** Takes over a process in which `opened` is the start of this session. */
  adopt(running: ExtensionProcess, opened: Promise<Contributions>): void {
    this.retryAt = undefined
    this.opening = this.finishOpening(this.attach(running, opened))
  }

  private open(): Promise<ExtensionProcess | undefined> {
    if (this.disposed) return Promise.resolve(undefined)
    return this.finishOpening(this.conversation && this.start())
  }

  private async start(): Promise<ExtensionProcess | undefined> {
    const { host } = this
    // Node loads `fetch` at its first use, which would otherwise come after the wait for the packages.
    void setImmediate().then(() => Response)
    await this.closing
    const running = await host.pool.take(this.cwd)
    if (this.disposed) return void (await running.stop())
    this.process = running
    running.phase = 'opening'
    const opened = this.describe().then(info => running.channel.call.open(info))
    try {
      await this.attach(running, opened)
    } catch (error) {
      const culprit = (await running.exited)?.package
      if (culprit && !running.skipped.includes(culprit)) return this.start()
      throw error
    }
    if (!this.prepared) host.setAside.remind(this, running.skipped)
    if (host.profile !== 'headless' && host.hasPackages) host.pool.replenish(this.cwd)
    return running
  }

  private async attach(running: ExtensionProcess, opened: Promise<Contributions>): Promise<ExtensionProcess> {
    this.process = running
    try {
      this.contribute(await opened)
    } catch (error) {
      if (this.process === running) this.process = undefined
      await running.stop()
      throw error
    }
    void running.exited.then(() => this.process === running && this.release())
    running.phase = 'serving'
    this.reason = 'resume'
    this.lastUsed = performance.now()
    this.host.idleLimit.check()
    return running
  }

  private async finishOpening(
    starting: Promise<ExtensionProcess | undefined> | undefined,
  ): Promise<ExtensionProcess | undefined> {
    const { host, releases } = this
    let running: ExtensionProcess | undefined
    try {
      running = await starting
    } catch (error) {
      // A reload has ended the process while it opened.
      if (releases !== this.releases) return this.ready()
      this.retryAt = performance.now() + RETRY_MS
      const message = `This session runs without its Pi packages: ${messageOf(error).replace(/\.$/, '')}. See /pi logs; /pi reload tries again.`
      if (!host.pool.closed) host.report({ severity: 'error', message }, this.id)
    }
    if (!this.disposed)
      await host.ctx.parallel('pi2dsh/prepare', this).catch(error => host.reportFailure(error, this.id))
    this.prepared = true
    return running
  }
}
