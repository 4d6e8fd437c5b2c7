/** Registers a session's Pi commands and prompt templates as DSH commands. */
import { stripVTControlCharacters } from 'node:util'
import type { CommandResult } from '@deepseek-ai/dsh-commands'
import type { CommandInfo } from '../../protocol/api.ts'
import { messageOf } from '../../protocol/channel.ts'
import type { Host } from '../main.ts'
import type { Session } from '../session/session.ts'

/** Commands that the web page or our other plugins provide, which the registry may not list yet. */
const RESERVED = new Set(['model', 'login', 'logout', 'pi'])

/** DSH's name for a Pi command: lower case, `-` for other characters, and `pi-` in front if it is invalid or taken. */
function dshCommandName(name: string, isTaken: (name: string) => boolean): string {
  const plain = name.toLowerCase().replace(/[^a-z0-9_-]+/g, '-')
  if (/^[a-z]/.test(plain) && !RESERVED.has(plain) && !isTaken(plain)) return plain
  const prefixed = `pi-${plain.replace(/^-+/, '') || 'command'}`
  let candidate = prefixed
  for (let count = 2; isTaken(candidate); count++) candidate = `${prefixed}-${count}`
  return candidate
}

export class Commands {
  private readonly host: Host
  private readonly session: Session
  private readonly registered = new Map<string, { info: CommandInfo; dispose(): void }>()

  constructor(host: Host, session: Session) {
    this.host = host
    this.session = session
  }

  /** Pi's name for the command that DSH calls `name`. */
  piName(name: string): string | undefined {
    return this.registered.get(name)?.info.name
  }

  dshName(piName: string): string | undefined {
    return this.registered.keys().find(name => this.piName(name) === piName)
  }

  set(commands: CommandInfo[]): void {
    // The `sdk-minimal` profile has no commands, and nobody to type one.
    const registry = this.session.scope.ctx.get('commands')
    if (!registry) return
    const current = [...this.registered.values()]
    if (JSON.stringify(commands) === JSON.stringify(current.map(({ info }) => info))) return
    for (const { dispose } of current) dispose()
    this.registered.clear()
    for (const info of commands) {
      const name = dshCommandName(info.name, candidate => registry.find(this.session.agent, candidate) !== undefined)
      const dispose = registry.register({
        name,
        description: String(info.description ?? '').trim() || `From ${info.package ?? 'a Pi package'}`,
        input: { hint: String(info.hint ?? '').trim() || 'arguments' },
        handler: ({ rawInput }) => this.run(info.name, rawInput.trim()),
      })
      this.registered.set(name, { info, dispose })
    }
  }

  private async run(name: string, args: string): Promise<CommandResult> {
    const running = await this.session.ready()
    try {
      if (!running) return { kind: 'error', text: 'The Pi packages are not running. /pi says why.' }
      await this.session.conversation!.refresh(running)
      const text = stripVTControlCharacters(await running.channel.call.command(name, args))
      return text ? { kind: 'success', text } : { kind: 'success' }
    } catch (error) {
      // The end of a process has been reported already.
      if (running?.alive) this.host.report({ severity: 'error', message: messageOf(error), quiet: true })
      return { kind: 'error', text: messageOf(error) || `/${name} failed` }
    }
  }
}
