/** The Cordis plugin that DSH loads for the `pi2dsh` row. */
import type { Context } from '@deepseek-ai/cordis'
import { installCompaction } from './abi/dsh/loop/compaction.ts'
import { installChildren } from './abi/dsh/children/index.ts'
import { placesOf } from './abi/dsh/compat/profile.ts'
import { missingSeams } from './abi/dsh/compat/probe.ts'
import { serveDialogs } from './abi/dsh/ui/dialogs.ts'
import { serveExec } from './abi/dsh/tools/exec.ts'
import { refuseTools, refuseTurns, refuseUnseenCalls } from './abi/dsh/safety/refusal.ts'
import { isSecondRow, rowMistakes } from './abi/dsh/safety/row-mistakes.ts'
import { installHeadless } from './abi/dsh/commands/headless.ts'
import { planHeadStart } from './abi/dsh/process/head-start.ts'
import { Host } from './abi/dsh/main.ts'
import { dropEarly } from './abi/dsh/process/launch.ts'
import { installGuards } from './abi/dsh/tools/guards.ts'
import { installLoopHooks } from './abi/dsh/loop/hooks.ts'
import { installMcp } from './abi/dsh/mcp/index.ts'
import { installModels } from './abi/dsh/models/index.ts'
import { installPiCommand } from './abi/dsh/commands/pi-command.ts'
import { installReplacement } from './abi/dsh/session/replacement.ts'
import { installSessions } from './abi/dsh/session/sessions.ts'
import { installWeb } from './abi/dsh/ui/page/index.ts'
import { messageOf } from './abi/protocol/channel.ts'
import { type Config as Settings, hasPackages, readConfig } from './config.ts'

export const name = 'pi2dsh'

/** Only what DSH's own loop needs. While a row waits for a service, DSH runs tools without it. */
export const inject = ['agents', 'llm', 'systemPrompt', 'tools']

/** A Standard Schema that refuses nothing: DSH would go on without the plugin, and so without its guards. */
export const Config = {
  '~standard': {
    version: 1,
    vendor: name,
    validate: (input: unknown): { value: Settings } => ({ value: readConfig(input) }),
  },
} as const

const features = [
  installChildren,
  installLoopHooks,
  ({ ctx, setAside }: Host) => refuseUnseenCalls(ctx, () => setAside.hasGuards),
  installGuards,
  installHeadless,
  installPiCommand,
  installCompaction,
  installReplacement,
  serveDialogs,
  serveExec,
  installModels,
  installMcp,
  installWeb,
  installSessions,
]

/** On a DSH that cannot run packages, nobody can tell which of them are guards. */
function standDown(ctx: Context, config: Settings, cause: string): void {
  dropEarly()
  const mistaken = config.mistakes !== undefined || rowMistakes(ctx, placesOf(ctx)).length > 0
  const denies = mistaken || hasPackages(config)
  const effect = denies ? ' Every tool call is denied while packages are listed.' : ''
  const message = `pi2dsh: ${cause}, so no Pi package runs, guards included.${effect} Update @pi2dsh/plugin.`
  process.stderr.write(`${message}\n`)
  if (mistaken || config.strict) refuseTurns(ctx, () => message)
  else if (denies) refuseTools(ctx, () => message)
}

export async function apply(ctx: Context, config: Settings): Promise<void> {
  // The first row says what is wrong. This covers the case that the user then turns that one off.
  if (isSecondRow(ctx))
    return refuseTools(ctx, () => 'pi2dsh: two rows started the plugin; remove one of them and restart DSH')
  const missing = missingSeams(ctx)
  if (missing.length > 0) return standDown(ctx, config, `this DSH has no ${missing.join(', ')}`)
  let host: Host
  try {
    host = new Host(ctx, config)
    for (const install of features) install(host)
  } catch (error) {
    return standDown(ctx, config, `the plugin could not start on this DSH (${messageOf(error)})`)
  }
  planHeadStart(host)
  await host.start()
}
