/** A program that a tool or a command started, with all that it has started in its turn. */
import { setTimeout as sleep } from 'node:timers/promises'
import { identify, isAlive, memoryOf, type ProcessId, processesOf, signalProcess } from '../../common/process-table.ts'
import type { ProgramInfo } from '../../protocol/supervision.ts'

/** How long a program has to end by itself, once it is told to. */
const GRACE_MS = 2000
const RECHECK_MS = 50

export class Program {
  readonly kind = 'program'
  readonly package: string | undefined
  readonly label: string
  private readonly launch: string
  /** Its processes, as last seen. */
  private known: ProcessId[]
  /** Whether its package still waits for it. `pi.exec` gives no process id, so only this says that it runs. */
  private awaited = true
  /** Whether processes were left after the first had ended. */
  private isDaemon = false

  constructor({ id, pid, label, package: name }: ProgramInfo) {
    this.package = name
    this.label = label
    this.launch = id
    this.known = pid ? [identify(pid)] : []
  }

  /** Its first process has ended, or the extension process has. */
  abandon(): void {
    this.awaited = false
  }

  /** Reads the whole process table only when no process that is known of it is left. */
  isAlive(): boolean {
    return this.awaited || this.known.some(isAlive) || this.processes().length > 0
  }

  /** Whether it ran when it was last seen. One that has just exited by itself did not. */
  get wasAlive(): boolean {
    return this.awaited || this.isDaemon || this.isAlive()
  }

  memory(): number {
    return this.processes().reduce((sum, { pid }) => sum + memoryOf(pid), 0)
  }

  async stop(): Promise<void> {
    for (const { pid } of this.processes()) signalProcess(pid, 'SIGTERM')
    for (let waited = 0; waited < GRACE_MS && this.known.some(isAlive); waited += RECHECK_MS) await sleep(RECHECK_MS)
    this.kill()
    this.abandon()
    await sleep(RECHECK_MS)
  }

  kill(): void {
    for (const { pid } of this.processes()) signalProcess(pid, 'SIGKILL')
  }

  private processes(): ProcessId[] {
    this.known = processesOf(this.launch, this.known)
    this.isDaemon = !this.awaited && this.known.length > 0
    return this.known
  }
}
