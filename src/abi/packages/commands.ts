/** `/pi inspect`, `/pi snapshot` and `/pi update`. */
import type { ResolveOptions } from './resolve.ts'

export type CommandOptions = ResolveOptions & { cwd: string; signal: AbortSignal }

export interface CommandResult {
  text: string
  /** Whether running processes now hold outdated packages. */
  reload?: boolean
}

/** Throws an error whose message is meant for the user. */
export async function runPackageCommand(
  name: 'inspect' | 'snapshot' | 'update',
  args: string,
  options: CommandOptions,
): Promise<CommandResult> {
  if (name === 'update') return (await import('./update.ts')).update(args.trim(), options)
  throw new Error(`/pi ${name} is not available yet`)
}
