/** What kind of DSH this is, and where it keeps its files. */
import { fileURLToPath } from 'node:url'
import type { Context } from '@deepseek-ai/cordis'
import { defaultDataDir } from '../../files/home.ts'
import type { Places } from '../../protocol/packages.ts'

export type Profile = 'headless' | 'web' | 'other'

/** Read from the loader's rows, because their services may start after ours. */
export function profileOf(ctx: Context): Profile {
  const loader = ctx.get('loader') as
    { entries(): Iterable<{ disabled: boolean; options: { name: string } }> } | undefined
  const rows = [...(loader?.entries() ?? [])]
  const has = (name: string): boolean => rows.some(row => row.options.name === name && !row.disabled)
  if (has('@deepseek-ai/dsh-headless')) return 'headless'
  return has('@deepseek-ai/dsh-host-webserver') ? 'web' : 'other'
}

export function placesOf(ctx: Context): Places {
  const homePath = ctx.get('dshHomePath') as ((...segments: string[]) => string) | undefined
  return {
    home: homePath?.('pi2dsh') ?? defaultDataDir(),
    profile: ctx.baseUrl ? fileURLToPath(new URL('.', ctx.baseUrl)) : process.cwd(),
  }
}
