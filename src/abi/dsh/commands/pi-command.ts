/** `/pi` and its subcommands. */
import { join } from 'node:path'
import type { CommandDefinition, CommandInvocation } from '@deepseek-ai/dsh-commands'
import { pluginVersion } from '../../../vendor/manifest.ts'
import { PI_VERSION } from '../../../vendor/locate.ts'
import { redact } from '../../common/secrets.ts'
import type { PackageStatus } from '../../protocol/api.ts'
import { capabilities } from '../../protocol/capabilities/index.ts'
import { messageOf } from '../../protocol/channel.ts'
import { showLogs } from './logs.ts'
import { describeProblem, type Host } from '../main.ts'
import type { Session } from '../session/session.ts'

type Subcommand = (
  host: Host,
  session: Session | undefined,
  args: string,
  signal: AbortSignal,
) => string | Promise<string>

function describePackage(status: PackageStatus, session: Session | undefined, setAside: boolean): string[] {
  const command = (name: string): string => {
    const dshName = session?.commands.dshName(name) ?? name
    return dshName === name ? `/${name}` : `/${dshName} (Pi's /${name})`
  }
  const { name, version, scope, extensions, tools, commands, prompts, skills, events, notes } = status
  const lists = { tools, commands: commands.map(command), prompts: prompts.map(command), skills, events }
  const failure = extensions.failed > 0 && (setAside ? '(set aside)' : '(failed to load)')
  const remarks = [version, scope === 'project' && '(from this project)', failure]
  return [
    [name, ...remarks].filter(Boolean).join(' '),
    ...Object.entries(lists).flatMap(([kind, items]) => (items.length > 0 ? [`  ${kind}: ${items.join(', ')}`] : [])),
    ...notes.map(note => `  note: ${note}`),
  ]
}

async function status(host: Host, session: Session | undefined): Promise<string> {
  await session?.ready()
  const { packages, problems } = host.status(session)
  const lines = [`pi2dsh ${pluginVersion}, Pi ${PI_VERSION}`]
  for (const pkg of packages) {
    const own = problems.filter(problem => problem.package === pkg.name)
    lines.push('', ...describePackage(pkg, session, host.setAside.names.includes(pkg.name)))
    lines.push(...own.map(({ severity, message }) => `  ${severity}: ${message}`))
  }
  if (packages.length === 0 && !host.hasPackages && host.halt.mistakes.length === 0)
    lines.push(
      '',
      `No package is loaded. List some under piPackages in ${join(host.places.profile, 'cordis.patch.yml')}.`,
    )
  host.ctx.emit('pi2dsh/status', session, lines)
  const others = problems.filter(problem => !packages.some(({ name }) => name === problem.package))
  if (others.length > 0) lines.push('', ...others.map(problem => `${problem.severity}: ${describeProblem(problem)}`))
  const halted = host.halt.reason(session?.agent)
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
  async (host, session, args, signal) => {
    const cwd = session?.cwd ?? process.cwd()
    const { text, reload } = await host.withProcess(({ channel }) =>
      channel.call.packageCommand(name, args, cwd, signal),
    )
    if (reload) await host.reload(session)
    return text
  }

const SUBCOMMANDS: Record<string, Subcommand> = {
  status,
  matrix: (_host, _session, args) => matrix(args),
  inspect: packageCommand('inspect'),
  snapshot: packageCommand('snapshot'),
  update: packageCommand('update'),
  logs: (host, session, args) => showLogs(host, session, args),
  async reload(host, session, args) {
    if (args) throw new Error('Usage: /pi reload')
    await host.reload(session)
    return `Reloaded. ${await status(host, session)}`
  },
}

export function installPiCommand(host: Host): void {
  const names = Object.keys(SUBCOMMANDS)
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
        return { kind: 'success', text: await SUBCOMMANDS[name]!(host, host.sessionOf(agent), args, signal) }
      } catch (error) {
        return { kind: 'error', text: redact(messageOf(error)) }
      }
    },
  }
  host.ctx.inject(['commands'], ({ commands }) => {
    try {
      commands.register(command)
    } catch (error) {
      host.reportFailure(`/pi is not available: ${messageOf(error)}`)
    }
  })
}
