/** What kind of DSH this is, and where it keeps its files. */
import { fileURLToPath } from 'node:url'
import type { Context } from '@deepseek-ai/cordis'
import { defaultDataDir } from '../../common/home.ts'
import type { Places } from '../../protocol/packages.ts'
import { entriesOf } from './rows.ts'
import type { Surface } from '../../protocol/api.ts'

export type Profile = 'headless' | 'web' | 'other'

/** Read from the loader's rows, because their services may start after ours. */
const hasRow = (ctx: Context, ...names: string[]): boolean =>
  entriesOf(ctx).some(row => names.includes(row.options.name) && !row.disabled)

export function profileOf(ctx: Context): Profile {
  if (hasRow(ctx, '@deepseek-ai/dsh-headless')) return 'headless'
  return hasRow(ctx, '@deepseek-ai/dsh-host-webserver') ? 'web' : 'other'
}

/** Whether a program drives this DSH, over a protocol that has no questions. It has the service for them all the same. */
export const servesProgram = (ctx: Context): boolean =>
  hasRow(ctx, '@deepseek-ai/dsh-sdk-jsonrpc-server', '@deepseek-ai/dsh-acp')

export function surfaceOf(ctx: Context): Surface {
  const profile = profileOf(ctx)
  if (profile === 'headless') return process.stdin.isTTY && process.stderr.isTTY ? 'terminal' : 'none'
  if (profile === 'web') return 'web'
  return ctx.get('userQuestions') && !servesProgram(ctx) ? 'questions' : 'none'
}

export function placesOf(ctx: Context): Places {
  const homePath = ctx.get('dshHomePath') as ((...segments: string[]) => string) | undefined
  return {
    home: homePath?.('pi2dsh') ?? defaultDataDir(),
    profile: ctx.baseUrl ? fileURLToPath(new URL('.', ctx.baseUrl)) : process.cwd(),
  }
}
