/** The extension process: makes itself look like the `pi` command to packages, then serves DSH. */
import { writeFile } from 'node:fs'
import { Socket } from 'node:net'
import { join } from 'node:path'
import { configureHttp } from '../../vendor/internals.ts'
import { root } from '../../vendor/pi.ts'
import type { DshApi, PiApi } from '../protocol/api.ts'
import { Channel } from '../protocol/channel.ts'
import { linePort } from '../protocol/line-port.ts'
import { CHANNEL_FD } from '../protocol/supervision.ts'
import { serveChildren } from './children/index.ts'
import { serveCommands } from './commands/commands.ts'
import { ownDetachedChildren } from './process/detached.ts'
import { PiHost } from './host.ts'
import { serveLoops } from './loop/serve.ts'
import { serveMcp } from './mcp/index.ts'
import { serveModels, settleLogins } from './models/index.ts'
import { prepareImports } from './loader/modules.ts'
import { captureOutput } from './process/output.ts'
import { renewQuotas } from './loader/quotas.ts'
import { rehearse } from './loop/rehearsal.ts'
import { serveSessions } from './session/session.ts'
import { isBusy, markCallbacks } from './process/supervise.ts'

const features = [
  captureOutput,
  renewQuotas,
  serveSessions,
  serveLoops,
  serveCommands,
  serveModels,
  serveMcp,
  serveChildren,
]

/** Given to a process that starts ahead of need. */
const [earlyHome] = process.argv.slice(2)
process.argv = [process.execPath, join(root, 'dist', 'bundle', 'cli.js')]
Object.assign(process.env, { PI_CODING_AGENT: 'true', AI_AGENT: 'pi' })
await configureHttp()
ownDetachedChildren()

// When memory runs out, Linux should end this process before DSH.
if (process.platform === 'linux') writeFile('/proc/self/oom_score_adj', '500', () => {})

const socket = new Socket({ fd: CHANNEL_FD })
// A package may replace `process.exit`.
const exit = process.exit.bind(process)
const leave = (): void => void settleLogins().finally(() => exit())
socket.on('end', leave).on('close', leave)

const channel = new Channel<DshApi, PiApi>(linePort(socket, () => exit(1)))

let idle = true
const preparing = earlyHome && prepareImports(earlyHome, () => idle)

channel.serve({
  ping: () => ({ busy: isBusy() }),
  async load(options) {
    idle = false
    await preparing
    const host = new PiHost(channel, options)
    for (const serve of features) serve(host)
    if (options.surface === 'web') await rehearse(host)
    markCallbacks()
    return host.load()
  },
})
