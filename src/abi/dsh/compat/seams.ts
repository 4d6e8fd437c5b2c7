/** What this DSH must have for packages to run at all. */
import type { Context } from '@deepseek-ai/cordis'
import { createScope, renderPrompt } from './imports.ts'

/** The name of the first thing that is missing. */
export function missingSeam(ctx: Context): string | undefined {
  const tools = ctx.tools as Partial<Context['tools']> & { getAll?: unknown }
  const seams = {
    'createScope of dsh-scope': createScope,
    'renderPrompt of dsh-system-prompt': renderPrompt,
    'agents.list': ctx.agents.list,
    'commands.register': ctx.commands.register,
    'commands.find': ctx.commands.find,
    'systemPrompt.assemble': ctx.systemPrompt.assemble,
    'tools.register': tools.register,
    'tools.restrict': tools.restrict,
    'tools.schemas': tools.schemas ?? tools.getAll,
  }
  return Object.entries(seams).find(([, seam]) => typeof seam !== 'function')?.[0]
}
