/** Ends the processes of idle sessions: those beyond `maxIdleProcesses`, and those that a reload has made outdated. */
import { hasSpawned } from '../children/spawned.ts'
import type { Host } from '../main.ts'
import type { Session } from './session.ts'

/** Not every kind of work announces its end, so while there may be something to do, look again this often. */
const RECHECK_MS = 250

/** Whether DSH knows of no turn, queued prompt, command, dialog, model stream or child agent of the session. */
export function isIdle(host: Host, session: Session): boolean {
  const { process: running, agent } = session
  if (running?.phase !== 'serving' || running.channel.openCalls > 0 || agent.inbox.nextTurn.length > 0) return false
  if (hasSpawned(running)) return false
  return host.ctx.agents
    .list()
    .filter(other => other.status !== 'idle')
    .every(other => host.sessionOf(other) !== session && host.conversations.get(other.id)?.process !== running)
}

export class IdleLimit {
  private readonly host: Host
  private timer: NodeJS.Timeout | undefined

  constructor(host: Host) {
    this.host = host
    host.ctx.effect(() => () => clearTimeout(this.timer))
  }

  /** Call when a session has got a process, and after a reload. */
  check(): void {
    const { host } = this
    // A headless run has one session, and ends with it.
    if (this.timer || host.profile === 'headless' || host.pool.closed) return
    const live = this.live()
    if (live.length <= host.config.maxIdleProcesses && !live.some(({ process }) => process!.outdated)) return
    this.timer = setTimeout(async () => {
      await this.trim().catch(error => host.reportFailure(error))
      this.timer = undefined
      this.check()
    }, RECHECK_MS).unref()
  }

  private live(): Session[] {
    return [...this.host.sessions.values()].filter(session => session.process)
  }

  private async trim(): Promise<void> {
    const { host } = this
    const live = this.live()
    const quiet = await Promise.all(live.map(async session => isIdle(host, session) && session.process!.isQuiet()))
    // Work may have arrived while the processes were being asked.
    const idle = live.filter((session, index) => quiet[index] && isIdle(host, session))
    for (const session of live) if (!idle.includes(session)) session.lastUsed = performance.now()
    const outdated = idle.filter(({ process }) => process!.outdated)
    const surplus = idle
      .filter(session => !outdated.includes(session))
      .sort((a, b) => b.lastUsed - a.lastUsed)
      .slice(host.config.maxIdleProcesses)
    for (const session of outdated) void session.suspend('reload')
    for (const session of surplus) void session.suspend('quit')
  }
}
