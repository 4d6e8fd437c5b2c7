/** Knows which packages are guards, so that tool calls are denied while one of them is not running. */
import type { Context } from '@deepseek-ai/cordis'
import type { PackageStatus } from '../../protocol/api.ts'
import { messageOf } from '../../protocol/channel.ts'
import { GUARD_EVENTS } from '../../protocol/supervision.ts'
import type { Problems } from '../process/problems.ts'
import type { ExtensionProcess } from '../process/process.ts'
import type { KnownGuards } from './known-guards.ts'

export class GuardList {
  /** Every package that has had a guard since the plugin started. A reload does not clear it. */
  readonly seen = new Set<string>()
  private readonly known: KnownGuards

  /** Nothing is written down unless `isConfigSound`, since a config with a mistake may lack entries. */
  constructor(ctx: Context, problems: Problems, known: KnownGuards, isConfigSound: () => boolean) {
    this.known = known
    let loaded: PackageStatus[] | undefined
    const remember = (packages: PackageStatus[] | undefined, opened: boolean): void => {
      try {
        if (packages && isConfigSound()) known.learn(packages, this.seen, opened)
      } catch (error) {
        const message = `the next start will not know which packages check tool calls: ${messageOf(error)}`
        problems.report({ severity: 'warning', message })
      }
    }
    ctx.on('pi2dsh/loaded', (_, { packages }) => remember((loaded = packages), false))
    ctx.on('pi2dsh/prepare', session => remember(session.process?.contributions?.packages, true))
    ctx.on('pi2dsh/process', running =>
      running.channel.serve({
        guarding: name => {
          this.seen.add(name)
          if (running.phase !== 'loading') remember(loaded, false)
        },
      }),
    )
  }

  /** Every guard that the profile is known to have, from earlier runs too. */
  get names(): string[] {
    return [...new Set([...this.seen, ...this.known.names])]
  }

  has(name: string): boolean {
    return this.seen.has(name) || this.known.has(name)
  }

  /** Why no tool may run for a session on this process, or on none, if a guard is missing there. */
  denial(running: ExtensionProcess | undefined): string | undefined {
    const missing = (running ? this.missingFrom(running.contributions?.packages) : this.names).join(', ')
    if (!missing) return undefined
    return `the call was denied, because a Pi package that checks tool calls is not running: ${missing}. The user can run /pi reload, or remove it from piPackages.`
  }

  private missingFrom(packages: PackageStatus[] | undefined): string[] {
    if (!packages) return []
    return packages
      .filter(({ name, extensions }) => extensions.failed > 0 && this.has(name))
      .filter(({ events }) => !events.some(event => GUARD_EVENTS.includes(event)))
      .map(({ name }) => name)
      .concat(this.known.absentFrom(packages))
  }
}
