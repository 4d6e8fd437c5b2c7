import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { PATIENCE_MS } from './wait.js'

const running = new Set()

// Each program leads its own process group, which a Ctrl-C in the terminal does not reach.
process.on('exit', () => running.forEach(program => program.destroy()))
for (const signal of ['SIGINT', 'SIGTERM']) process.once(signal, () => process.exit(1))

/** A program under test, with its output so far. */
export class Program {
  stdout = ''
  stderr = ''
  ended = false

  constructor([command, ...args], { cwd, env, stdin = 'ignore' }) {
    this.child = spawn(command, args, { cwd, env, detached: true, stdio: [stdin, 'pipe', 'pipe'] })
    this.pid = this.child.pid
    for (const name of ['stdout', 'stderr'])
      this.child[name].setEncoding('utf8').on('data', text => (this[name] += text))
    this.closed = once(this.child, 'close').finally(() => (this.ended = true))
    running.add(this)
  }

  /** Waits for the end and resolves to `{ code, signal, stdout, stderr }`. */
  async result(timeoutMs = PATIENCE_MS) {
    let hung = false
    const timer = setTimeout(() => {
      hung = true
      this.destroy()
    }, timeoutMs)
    const [code, signal] = await this.closed.finally(() => clearTimeout(timer))
    if (hung) throw new Error(`${this.child.spawnargs.join(' ')} did not end.\n${this.stdout}\n${this.stderr}`)
    return { code, signal, stdout: this.stdout, stderr: this.stderr }
  }

  /** Signals the program alone, so that a test can see whether it ends its own children. */
  stop(signal = 'SIGTERM') {
    this.child.kill(signal)
    return this.result()
  }

  /** Kills the program and everything in its process group. */
  destroy() {
    if (!running.delete(this)) return
    try {
      process.kill(-this.pid, 'SIGKILL')
    } catch {
      // The group is already empty.
    }
    this.child.stdout.destroy()
    this.child.stderr.destroy()
  }
}
