/** Where DSH keeps the user's default model: since 0.2 in each profile's rows, and before that in one file for all. */
import { join } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import { placesOf } from './profile.ts'

const ROW = 'agent-default-model'

/** The file to edit, and the YAML to put there. */
export function defaultModelSetting(ctx: Context, selection: { provider?: string; model: string }): [string, string] {
  const value = JSON.stringify(selection)
  if (!ctx.get('configEditor')) return ["DSH's settings.yaml", `${ROW}: ${value}`]
  return [join(placesOf(ctx).profile, 'cordis.patch.yml'), `- id: ${ROW}\n  config: ${value}`]
}
