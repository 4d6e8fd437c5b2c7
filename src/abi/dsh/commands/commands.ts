/** Registers a session's Pi commands and prompt templates as DSH commands. */
import { stripVTControlCharacters } from 'node:util'
import type { CommandResult } from '@deepseek-ai/dsh-commands'
import type { CommandInfo } from '../../protocol/api.ts'
import { messageOf } from '../../protocol/channel.ts'
import type { Session } from '../session/session.ts'
import type { Context } from '@deepseek-ai/cordis'
import type { Problems } from '../process/problems.ts'
import type { Loops } from '../loop/loops.ts'

/** Commands that the web page or our other plugins provide, which the registry may not list yet. */
const RESERVED = new Set(['model', 'login', 'logout', 'pi', 'reload'])

/** DSH's name for a Pi command: lower case, `-` for other characters, and `pi-` in front if it is invalid or taken. */
function dshCommandName(name: string, isTaken: (name: string) => boolean): string {
  const plain = name.toLowerCase().replace(/[^a-z0-9_-]+/g, '-')
  if (/^[a-z]/.test(plain) && !RESERVED.has(plain) && !isTaken(plain)) return plain
  const prefixed = `pi-${plain.replace(/^-+/, '') || 'command'}`
  let candidate = prefixed
  for (let count = 2; isTaken(candidate); count++) candidate = `${prefixed}-${count}`
  return candidate
}

export function installCommands(ctx: Context, problems: Problems, loops: Loops): void {
  const registered = new WeakMap<Session, { commands: CommandInfo[]; disposers: (() => void)[] }>()

  async function run(session: Session, name: string, args: string): Promise<CommandResult> {
    const running = await session.ready()
    try {
      if (!running) return { kind: 'error', text: 'The Pi packages are not running. /pi says why.' }
      await loops.get(session.id)!.refresh(running)
      const text = stripVTControlCharacters(await running.channel.call.command(name, args))
      return text ? { kind: 'success', text } : { kind: 'success' }
    } catch (error) {
      // The end of a process has been reported already.
      if (running?.alive) problems.report({ severity: 'error', message: messageOf(error), quiet: true })
      return { kind: 'error', text: messageOf(error) || `/${name} failed` }
    }
  }

  ctx.on('pi2dsh/contributions', (session, { commands }) => {
    // The `sdk-minimal` profile has no commands, and nobody to type one.
    const registry = session.scope.ctx.get('commands')
    const before = registered.get(session)
    // Equal lists are one object.
    if (!registry || before?.commands === commands) return
    for (const dispose of before?.disposers ?? []) dispose()
    session.commandNames.clear()
    const disposers = commands.map(info => {
      const name = dshCommandName(info.name, candidate => registry.find(session.agent, candidate) !== undefined)
      session.commandNames.set(name, info.name)
      return registry.register({
        name,
        description: String(info.description ?? '').trim() || `From ${info.package ?? 'a Pi package'}`,
        input: { hint: String(info.hint ?? '').trim() || 'arguments' },
        handler: ({ rawInput }) => run(session, info.name, rawInput.trim()),
      })
    })
    registered.set(session, { commands, disposers })
  })
}
