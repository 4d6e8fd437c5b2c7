/** Knows when nothing may run: while the config has a mistake, and under `strict` while an entry has not loaded. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import { redact } from '../../common/secrets.ts'
import type { LoadReport } from '../../protocol/api.ts'
import { messageOf } from '../../protocol/channel.ts'
import { onRowsApplied } from '../compat/rows.ts'
import type { Host } from '../main.ts'
import type { ExtensionProcess } from '../process/process.ts'
import { refuseTurns } from './refusal.ts'
import { configFile, rowMistakes } from './row-mistakes.ts'

const sentences = (lines: string[]): string => lines.map(line => `${line.replace(/\.$/, '')}.`).join('\n')

export class Halt {
  /** What is wrong with the YAML. While there is anything, the config in force may lack entries. */
  mistakes: string[] = []
  /** What each process could not load. */
  private readonly failures = new WeakMap<ExtensionProcess, string[]>()
  /** The same for the last load, which stands for a session that has no process. */
  private latest: string[] = []
  private readonly host: Host

  constructor(host: Host) {
    this.host = host
    const { ctx, config, places } = host
    const inConfig = config.mistakes?.map(mistake => `${mistake} (in ${configFile(ctx, places)})`) ?? []
    const review = (): void => this.setMistakes([...inConfig, ...rowMistakes(ctx, places)])
    review()
    onRowsApplied(ctx, () => queueMicrotask(() => host.pool.closed || review()))
    ctx.on('pi2dsh/loaded', (running, report) => this.loaded(running, report))
    refuseTurns(ctx, agent => this.reason(agent))
  }

  /** Why `agent` may not work, if that is so. */
  reason(agent?: Agent): string | undefined {
    const { host, mistakes } = this
    if (mistakes.length > 0)
      return `pi2dsh: no turn or tool runs until the config is corrected, since it may list a guard.\n${sentences(mistakes)}`
    if (!host.config.strict) return undefined
    const running = host.sessionOf(agent)?.process
    const failures = (running && this.failures.get(running)) ?? this.latest
    if (failures.length === 0) return undefined
    const next = host.profile === 'web' ? '\nWhen that is fixed, run /pi reload.' : ''
    return `pi2dsh: no turn or tool runs, because \`strict\` is set and a package did not load.\n${sentences(failures)}${next}`
  }

  /** Keeps an error that a process has reported during its load. */
  noteError(running: ExtensionProcess, text: string): void {
    this.failures.set(running, [...(this.failures.get(running) ?? []), redact(text)])
  }

  /** No process could be started. */
  noteFailedStart(error: unknown): void {
    this.latest = [redact(messageOf(error))]
  }

  private loaded(running: ExtensionProcess, { complete }: LoadReport): void {
    const aside = running.skipped.map(name => `${name} is set aside; see /pi logs ${name}`)
    this.latest = complete ? [] : [...(this.failures.get(running) ?? []), ...aside]
    if (!complete && this.latest.length === 0) this.latest = ['See /pi logs']
    this.failures.set(running, this.latest)
  }

  private setMistakes(found: string[]): void {
    const mistakes = found.map(text => redact(text))
    for (const mistake of mistakes) if (!this.mistakes.includes(mistake)) process.stderr.write(`pi2dsh: ${mistake}\n`)
    this.mistakes = mistakes
  }
}
