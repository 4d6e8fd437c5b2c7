/** What this DSH must have for packages to run at all. */
import type { Context } from '@deepseek-ai/cordis'
import { createScope, renderPrompt } from './imports.ts'

/** The name of the first thing that is missing. */
function missingSeam(ctx: Context): string | undefined {
  const tools = ctx.tools as Partial<Context['tools']>
  const seams = {
    'createScope of dsh-scope': createScope,
    'renderPrompt of dsh-system-prompt': renderPrompt,
    'agents.list': ctx.agents.list,
    'commands.register': ctx.commands.register,
    'commands.find': ctx.commands.find,
    'systemPrompt.assemble': ctx.systemPrompt.assemble,
    'tools.register': tools.register,
    'tools.restrict': tools.restrict,
    'tools.schemas': tools.schemas,
  }
  return Object.entries(seams).find(([, seam]) => typeof seam !== 'function')?.[0]
}

/** Says so, once, when this DSH cannot run packages. DSH starts all the same, unless `strict` is set. */
export function canHostPackages(ctx: Context, strict: boolean): boolean {
  const missing = missingSeam(ctx)
  if (!missing) return true
  const message = `pi2dsh: this DSH has no ${missing}, so no Pi package runs, guards included. Update @pi2dsh/plugin.`
  if (strict) throw new Error(message)
  process.stderr.write(`${message}\n`)
  return false
}
