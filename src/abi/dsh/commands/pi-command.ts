/** `/pi` and its subcommands. */
import type { CommandDefinition, CommandInvocation } from '@deepseek-ai/dsh-commands'
import { pluginVersion } from '../../../vendor/manifest.ts'
import { PI_VERSION } from '../../../vendor/locate.ts'
import { redact } from '../../common/secrets.ts'
import type { PackageStatus } from '../../protocol/api.ts'
import { capabilities } from '../../protocol/capabilities/index.ts'
import { messageOf } from '../../protocol/channel.ts'
import { showLogs } from './logs.ts'
import type { Session } from '../session/session.ts'
import type { Context } from '@deepseek-ai/cordis'
import { describeProblem, type Problems } from '../process/problems.ts'
import type { Logs } from '../../common/logs.ts'
import type { Pool } from '../process/pool.ts'
import type { SetAside } from '../process/set-aside.ts'
import type { Halt } from '../safety/halt.ts'
import type { Sessions } from '../session/sessions.ts'
import type { Work } from '../work/work.ts'
import { showWork } from './ps.ts'

declare module '@deepseek-ai/cordis' {
  interface Events {
    /** `/pi status` is being written. A feature may add lines about the session. */
    'pi2dsh/status'(session: Session | undefined, lines: string[]): void
  }
}

interface Parts {
  ctx: Context
  pool: Pool
  problems: Problems
  logs: Logs
  setAside: SetAside
  halt: Halt
  sessions: Sessions
  work: Work
  /** The file in which to list packages, if none is listed yet. */
  emptyConfig: string | undefined
  reload(first: Session | undefined): Promise<void>
  /** Those of other features. */
  subcommands: Subcommands
}

export type Subcommands = Record<
  string,
  (session: Session | undefined, args: string, signal: AbortSignal) => string | Promise<string>
>

type Subcommand = (
  parts: Parts,
  session: Session | undefined,
  args: string,
  signal: AbortSignal,
) => string | Promise<string>

function describePackage(status: PackageStatus, session: Session | undefined, setAside: boolean): string[] {
  const command = (name: string): string => {
    const dshName = session?.commandNames.entries().find(([, piName]) => piName === name)?.[0] ?? name
    return dshName === name ? `/${name}` : `/${dshName} (Pi's /${name})`
  }
  const { name, version, scope, extensions, tools, commands, prompts, skills, events, notes, sandbox } = status
  const lists = { tools, commands: commands.map(command), prompts: prompts.map(command), skills, events }
  const failure = extensions.failed > 0 && (setAside ? '(set aside)' : '(failed to load)')
  const remarks = [
    version,
    scope === 'project' && '(from this project)',
    sandbox === false && '(sandbox: false)',
    failure,
  ]
  return [
    [name, ...remarks].filter(Boolean).join(' '),
    ...Object.entries(lists).flatMap(([kind, items]) => (items.length > 0 ? [`  ${kind}: ${items.join(', ')}`] : [])),
    ...notes.map(note => `  note: ${note}`),
  ]
}

async function status(parts: Parts, session: Session | undefined): Promise<string> {
  await session?.ready()
  const [packages, problems] = [parts.sessions.packagesOf(session), parts.problems.all]
  const lines = [`pi2dsh ${pluginVersion}, Pi ${PI_VERSION}`]
  for (const pkg of packages) {
    const own = problems.filter(problem => problem.package === pkg.name)
    lines.push('', ...describePackage(pkg, session, parts.setAside.names.includes(pkg.name)))
    lines.push(...own.map(({ severity, message }) => `  ${severity}: ${message}`))
  }
  if (packages.length === 0 && parts.emptyConfig && parts.halt.mistakes.length === 0)
    lines.push('', `No package is loaded. List some under piPackages in ${parts.emptyConfig}.`)
  parts.ctx.emit('pi2dsh/status', session, lines)
  const others = problems.filter(problem => !packages.some(({ name }) => name === problem.package))
  if (others.length > 0) lines.push('', ...others.map(problem => `${problem.severity}: ${describeProblem(problem)}`))
  const halted = parts.halt.reason(session?.agent)
  if (halted) throw new Error([halted, '', ...lines].join('\n'))
  return lines.join('\n')
}

function matrix(args: string): string {
  if (args.toLowerCase() === '--json') return JSON.stringify(capabilities, null, 2)
  if (args) throw new Error('Usage: /pi matrix [--json]')
  const rows = Object.entries(capabilities).sort(([a], [b]) => a.localeCompare(b))
  const named = (status: string) => rows.filter(([, row]) => row.status === status)
  const noted = (status: string): string[] => named(status).map(([name, { note }]) => `  ${name}: ${note}`)
  const same = named('same').map(([name]) => name)
  return [
    'Same as in Pi:',
    `  ${same.join(', ')}`,
    '',
    'Different:',
    ...noted('differs'),
    '',
    'Unavailable:',
    ...noted('unavailable'),
  ].join('\n')
}

const packageCommand =
  (name: 'inspect' | 'snapshot' | 'update'): Subcommand =>
  async (parts, session, args, signal) => {
    const cwd = session?.cwd ?? process.cwd()
    const { text, reload } = await parts.pool.withAny(({ channel }) =>
      channel.call.packageCommand(name, args, cwd, signal),
    )
    if (reload) await parts.reload(session)
    return text
  }

const SUBCOMMANDS: Record<string, Subcommand> = {
  status,
  matrix: (_parts, _session, args) => matrix(args),
  inspect: packageCommand('inspect'),
  snapshot: packageCommand('snapshot'),
  update: packageCommand('update'),
  logs: ({ logs, sessions }, session, args) => showLogs(logs, sessions.packagesOf(session), args),
  ps: ({ work }, session, args) => showWork(work, session?.id, args),
  async reload(parts, session, args) {
    if (args) throw new Error('Usage: /pi reload')
    await parts.reload(session)
    const kept = parts.work.list().filter(({ sessionId }) => parts.sessions.get(sessionId)?.process?.outdated).length
    const note = `${kept} other session(s) keep the old code while they have work; see /pi ps, or run /pi reload there.\n`
    return `Reloaded. ${kept > 0 ? note : ''}${await status(parts, session)}`
  },
}

export function installPiCommand(parts: Parts): void {
  const own = Object.entries(SUBCOMMANDS).map(([name, run]) => [name, run.bind(null, parts)] as const)
  const all: Subcommands = { ...Object.fromEntries(own), ...parts.subcommands }
  const names = Object.keys(all)
  const command: CommandDefinition = {
    name: 'pi',
    description: 'Show and manage Pi packages',
    input: { hint: names.join(' | ') },
    // A package source may hold a password.
    recordInput: false,
    async handler({ agent, rawInput, signal }: CommandInvocation) {
      const [, typed, args = ''] = /^(\S*)\s*(.*)$/s.exec(rawInput.trim())!
      const name = typed!.toLowerCase() || 'status'
      if (!names.includes(name))
        return { kind: 'error', text: `/pi has no such subcommand. Use one of: ${names.join(', ')}.` }
      try {
        return { kind: 'success', text: await all[name]!(parts.sessions.of(agent), args, signal) }
      } catch (error) {
        return { kind: 'error', text: redact(messageOf(error)) }
      }
    },
  }
  parts.ctx.inject(['commands'], ({ commands }) => {
    try {
      commands.register(command)
    } catch (error) {
      parts.problems.reportFailure(`/pi is not available: ${messageOf(error)}`)
    }
  })
}
