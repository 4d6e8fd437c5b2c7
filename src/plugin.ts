/** The Cordis plugin that DSH loads for the `pi2dsh` row. */
import type { Context } from '@deepseek-ai/cordis'
import { installCompaction } from './abi/dsh/compaction.ts'
import { installChildren } from './abi/dsh/children/index.ts'
import { canHostPackages } from './abi/dsh/compat/seams.ts'
import { serveDialogs } from './abi/dsh/dialogs.ts'
import { serveExec } from './abi/dsh/exec.ts'
import { installHeadless } from './abi/dsh/headless.ts'
import { planHeadStart } from './abi/dsh/head-start.ts'
import { Host } from './abi/dsh/host.ts'
import { dropEarly } from './abi/dsh/launch.ts'
import { installGuards } from './abi/dsh/loop/guards.ts'
import { installLoopHooks } from './abi/dsh/loop/hooks.ts'
import { installMcp } from './abi/dsh/mcp/index.ts'
import { installModels } from './abi/dsh/models/index.ts'
import { installPiCommand } from './abi/dsh/pi-command.ts'
import { installReplacement } from './abi/dsh/replacement.ts'
import { installSessions } from './abi/dsh/sessions.ts'
import { installWeb } from './abi/dsh/web/index.ts'
import { type Config as Settings, parseConfig } from './config.ts'

export const name = 'pi2dsh'

export const inject = ['agents', 'commands', 'llm', 'systemPrompt', 'tools']

/** A Standard Schema. It prints its findings because DSH says nothing about a bad edit to a running profile. */
export const Config = {
  '~standard': {
    version: 1,
    vendor: name,
    validate(input: unknown): { value: Settings } | { issues: { message: string }[] } {
      const parsed = parseConfig(input)
      if ('config' in parsed) return { value: parsed.config }
      for (const mistake of parsed.mistakes) process.stderr.write(`pi2dsh: ${mistake}\n`)
      return { issues: parsed.mistakes.map(message => ({ message })) }
    },
  },
} as const

const features = [
  installChildren,
  installLoopHooks,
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

export async function apply(ctx: Context, config: Settings): Promise<void> {
  if (!canHostPackages(ctx, config.strict)) return dropEarly()
  const host = new Host(ctx, config)
  for (const install of features) install(host)
  planHeadStart(host)
  await host.start()
}
