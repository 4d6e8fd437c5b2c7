/** A root DSH agent, and the extension process that serves it while it has one. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { Scope } from '@deepseek-ai/dsh-scope'
import type {} from '@deepseek-ai/dsh-session-title'
import type { Contributions, SessionInfo } from '../protocol/api.ts'
import { Commands } from './commands.ts'
import { createScope } from './compat/imports.ts'
import { conversationKeys } from './history.ts'
import type { Host } from './host.ts'
import { Conversation } from './loop/conversation.ts'
import type { ExtensionProcess } from './process.ts'
import { Skills } from './skills.ts'

export class Session {
  readonly id: string
  readonly agent: Agent
  readonly cwd: string
  /** Register through `scope.ctx` what should exist for this agent alone and go with the session or the plugin. */
  readonly scope: Scope
  readonly commands: Commands
  /** Absent when no package can apply to this session. */
  readonly conversation: Conversation | undefined
  /** Set from before `session_start` until the process has gone or is being stopped. */
  process: ExtensionProcess | undefined
  contributions: Contributions | undefined
  /** Whether `ready` has resolved at least once. */
  prepared = false
  private readonly host: Host
  private readonly skills: Skills
  private reason: SessionInfo['reason']
  private opening: Promise<ExtensionProcess | undefined> | undefined
  private closing: Promise<void> | undefined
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
      this.conversation = new Conversation(host, agent, this.scope.ctx, () => this.ready())
      // A command may arrive before the process has said what it offers.
      if (host.contributions) this.commands.set(host.contributions.commands)
    }
  }

  /** Resolves when the session can take a request, with its process if it has one. Never rejects. */
  ready(): Promise<ExtensionProcess | undefined> {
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
    this.contributions = contributions
    this.commands.set(contributions.commands)
    this.skills.set(contributions.skills)
  }

  /** Ends the process after `session_shutdown`. The next use of the session starts another. */
  async suspend(reason: 'quit' | 'reload'): Promise<void> {
    const running = this.release()
    if (reason === 'reload') this.reason = reason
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
    if (running || !this.conversation) this.process = this.opening = undefined
    return running
  }

  /** Takes over a process in which `opened` is the start of this session. */
  adopt(running: ExtensionProcess, opened: Promise<Contributions>): void {
    this.opening = this.finishOpening(this.attach(running, opened))
  }

  private open(): Promise<ExtensionProcess | undefined> {
    if (this.disposed) return Promise.resolve(undefined)
    return this.finishOpening(this.conversation && this.start())
  }

  private async start(): Promise<ExtensionProcess> {
    const { host } = this
    await this.closing
    const running = await host.pool.take(this.cwd)
    if (this.disposed) {
      await running.stop()
      return running
    }
    this.process = running
    const opened = this.describe().then(info => running.channel.call.open(info))
    await this.attach(running, opened)
    if (host.profile !== 'headless' && host.hasPackages)
      host.pool.warm(this.cwd).catch(error => host.reportFailure(error))
    return running
  }

  private async attach(running: ExtensionProcess, opened: Promise<Contributions>): Promise<ExtensionProcess> {
    this.process = running
    void running.exited.then(error => {
      if (this.process !== running) return
      this.release()
      if (error) this.host.reportFailure(error, this.id)
    })
    try {
      this.contribute(await opened)
    } catch (error) {
      if (this.process === running) await this.suspend('quit')
      throw error
    }
    this.reason = 'resume'
    return running
  }

  private async finishOpening(starting: Promise<ExtensionProcess> | undefined): Promise<ExtensionProcess | undefined> {
    const report = (error: unknown): undefined => void this.host.reportFailure(error, this.id)
    const running = await starting?.catch(report)
    if (starting && !running) this.opening = undefined
    if (!this.disposed) await this.host.ctx.parallel('pi2dsh/prepare', this).catch(report)
    this.prepared = true
    return running
  }
}
