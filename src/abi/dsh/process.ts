/** One extension process, from its start to its end. */
import { type ChildProcess, fork } from 'node:child_process'
import { join } from 'node:path'
import { pluginRoot } from '../../manifest.ts'
import { PI_ROOT_VARIABLE } from '../../vendor/locate.ts'
import type { DshApi, LoadOptions, LoadReport, PiApi } from '../protocol/api.ts'
import { Channel } from '../protocol/channel.ts'

/** How long `session_shutdown` may take. DSH gives its plugins 5 s to stop. */
const SHUTDOWN_MS = 3500

export class ExtensionProcess {
  readonly cwd: string
  readonly channel: Channel<PiApi, DshApi>
  /** Rejects if the process ends first. */
  readonly loaded: Promise<LoadReport>
  /** Resolves when the process has gone, with the reason if nobody asked it to. */
  readonly exited: Promise<Error | undefined>
  alive = true
  private readonly child: ChildProcess
  private stopping: Promise<void> | undefined

  constructor(piRoot: string, cwd: string, options: LoadOptions) {
    this.cwd = cwd
    const child = (this.child = fork(join(pluginRoot, 'entry', 'extension-process.js'), [], {
      cwd,
      execArgv: [],
      env: { ...process.env, [PI_ROOT_VARIABLE]: piRoot, PI2DSH_CACHE_DIR: join(options.places.home, 'cache', 'node') },
      stdio: ['ignore', 'ignore', process.env.PI2DSH_DEBUG ? 'inherit' : 'ignore', 'ipc'],
      // Its own process group, so that what it starts can be ended with it.
      detached: process.platform !== 'win32',
    }))
    this.channel = new Channel({
      send: message => child.send(message, () => {}),
      onMessage: listener => child.on('message', listener),
    })
    this.exited = new Promise(resolve => {
      const ended = (how: string): void => {
        const error = new Error(`the Pi extension process ${how}`)
        this.alive = false
        this.kill()
        this.channel.close(error)
        resolve(this.stopping ? undefined : error)
      }
      child.on('error', error => ended(`could not run in ${cwd}: ${error.message}`))
      child.on('exit', (code, signal) => ended(signal ? `was ended by ${signal}` : `exited with code ${code}`))
    })
    this.loaded = this.channel.call.load(options)
    this.loaded.catch(() => {})
  }

  /** Lets packages shut down, within a limit, then ends the process and its children. Never rejects. */
  stop(reason: 'quit' | 'reload' = 'quit'): Promise<void> {
    return (this.stopping ??= (async () => {
      const timer = setTimeout(() => this.kill(), SHUTDOWN_MS)
      await this.channel.call.close(reason).catch(() => {})
      this.kill()
      await this.exited
      clearTimeout(timer)
    })())
  }

  private kill(): void {
    try {
      if (process.platform === 'win32') this.child.kill('SIGKILL')
      else if (this.child.pid) process.kill(-this.child.pid, 'SIGKILL')
    } catch {
      // Nothing is left in the group.
    }
  }
}
