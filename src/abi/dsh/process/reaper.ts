/**
 * Ends what is left of the extension processes and their descendants once the plugin has stopped, or DSH was killed.
 * It is a shell that waits for its input to close, because that starts in a millisecond and needs nothing from DSH.
 * Windows needs none: libuv puts each child that is not detached into a job that ends with its parent.
 */
import { type ChildProcess, spawn } from 'node:child_process'
import type { Socket } from 'node:net'
import { OWNER_VARIABLE } from '../../protocol/supervision.ts'
import { newOwner } from './launch.ts'

/**
 * Each input line lists the live process groups. Those get a second to leave by themselves. Processes that have left
 * their group are found by the owner variable: in /proc where there is one, else with BSD's `ps -E`.
 */
const SCRIPT = `
while read -r line; do groups=$line; done
if [ -n "$groups" ]; then sleep 1; kill -s KILL -- $groups; fi
owned() {
  if [ -e /proc/self/environ ]; then grep -lsF "${OWNER_VARIABLE}=$1" /proc/[0-9]*/environ | cut -d / -f 3
  else ps -AEww -o pid= -o command= | awk -v owner="$1" 'index($0, "${OWNER_VARIABLE}=" owner) { print $1 }'; fi
}
for round in 1 2 3; do
  pids=$(owned "$1")
  [ -n "$pids" ] || break
  kill -s KILL $pids
done
`

export class Reaper {
  readonly owner = newOwner()
  private readonly groups = new Set<number>()
  private shell: ChildProcess | undefined

  /** Watches the group that `pid` leads, until the returned function is called. */
  watch(pid: number | undefined): () => void {
    if (process.platform === 'win32' || !pid) return () => {}
    this.shell ??= this.start()
    this.groups.add(pid)
    this.update()
    return () => void (this.groups.delete(pid) && this.update())
  }

  /** The variables that put a program of DSH's own, and all that it starts, in the shell's care. */
  marks(): Record<string, string> {
    if (process.platform !== 'win32') this.shell ??= this.start()
    return { [OWNER_VARIABLE]: this.owner }
  }

  /** Lets the shell do its work. Nothing waits for it. */
  close(): void {
    this.shell?.stdin?.end()
  }

  private update(): void {
    this.shell!.stdin?.write(`${[...this.groups].map(pid => -pid).join(' ')}\n`)
  }

  private start(): ChildProcess {
    const shell = spawn('/bin/sh', ['-c', SCRIPT, 'pi2dsh-reaper', this.owner], {
      cwd: '/',
      env: { PATH: `/usr/bin:/bin:${process.env.PATH}` },
      stdio: ['pipe', 'ignore', 'ignore'],
      // A signal to DSH's process group must not reach it.
      detached: true,
    })
    // Without the shell, an extension process still ends when its channel closes.
    shell.on('error', () => {}).unref()
    ;(shell.stdin as Socket | null)?.on('error', () => {}).unref()
    return shell
  }
}
