/** What this DSH must have for packages to run at all. */
import type { Context } from '@deepseek-ai/cordis'
import { createScope, renderPrompt } from './port/imports.ts'

/** The names of the things that are missing. */
export function missingApis(ctx: Context): string[] {
  const apis = {
    'createScope of dsh-scope': createScope,
    'renderPrompt of dsh-system-prompt': renderPrompt,
    'agents.get': ctx.agents.get,
    'agents.list': ctx.agents.list,
    'systemPrompt.assemble': ctx.systemPrompt.assemble,
    'tools.get': ctx.tools.get,
    'tools.guard': ctx.tools.guard,
    'tools.register': ctx.tools.register,
    'tools.restrict': ctx.tools.restrict,
    'tools.schemas': ctx.tools.schemas,
  }
  return Object.entries(apis).flatMap(([name, api]) => (typeof api === 'function' ? [] : [name]))
}
