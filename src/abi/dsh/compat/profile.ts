/** What kind of DSH this is, and where it keeps its files. */
import { fileURLToPath } from 'node:url'
import type { Context } from '@deepseek-ai/cordis'
import { defaultDataDir } from '../../common/home.ts'
import type { Places } from '../../protocol/packages.ts'
import { entriesOf } from './rows.ts'
import type { Surface } from '../../protocol/api.ts'

export type Profile = 'headless' | 'web' | 'acp' | 'tui' | 'other'

/** Read from the loader's rows, because their services may start after ours. */
const hasRow = (ctx: Context, ...names: string[]): boolean =>
  entriesOf(ctx).some(row => names.includes(row.options.name) && !row.disabled)

export function profileOf(ctx: Context): Profile {
  if (hasRow(ctx, '@deepseek-ai/dsh-headless')) return 'headless'
  if (hasRow(ctx, '@deepseek-ai/dsh-acp')) return 'acp'
  if (hasRow(ctx, '@deepseek-harness-tui/dsh-tui')) return 'tui'
  return hasRow(ctx, '@deepseek-ai/dsh-host-webserver') ? 'web' : 'other'
}

/** Whether a program drives this DSH, over a protocol that has no questions. It has the service for them all the same. */
export const servesProgram = (ctx: Context): boolean =>
  hasRow(ctx, '@deepseek-ai/dsh-sdk-jsonrpc-server', '@deepseek-ai/dsh-acp')

/** dsh-tui runs these itself, and never asks DSH's registry for them. */
const TUI_COMMANDS =
  `new clear compact resume rename recap rewind tree fork export btw trace agentview bg background context
  status cost config reload settings doctor init agents jobs activity preset theme color lang model effort thinking tokens
  balance provider login logout add-dir hooks mcp skills plugins update vim terminal-setup connect workspace help tips
  restart exit quit q deepseek`.split(/\s+/)

/** Whether the front end keeps the command `name` for itself. */
export const isFrontEndCommand = (ctx: Context, name: string): boolean =>
  TUI_COMMANDS.includes(name) && profileOf(ctx) === 'tui'

export function surfaceOf(ctx: Context): Surface {
  const profile = profileOf(ctx)
  if (profile === 'headless') return process.stdin.isTTY && process.stderr.isTTY ? 'terminal' : 'none'
  if (profile === 'web') return 'web'
  return profile === 'tui' || (ctx.get('userQuestions') && !servesProgram(ctx)) ? 'questions' : 'none'
}

export function placesOf(ctx: Context): Places {
  const homePath = ctx.get('dshHomePath') as ((...segments: string[]) => string) | undefined
  return {
    home: homePath?.('pi2dsh') ?? defaultDataDir(),
    profile: ctx.baseUrl ? fileURLToPath(new URL('.', ctx.baseUrl)) : process.cwd(),
  }
}
