/** The extension process: makes itself look like the `pi` command to packages, then serves DSH. */
import { join } from 'node:path'
import { configureHttp } from '../../vendor/internals.ts'
import { root } from '../../vendor/pi.ts'
import type { DshApi, PiApi } from '../protocol/api.ts'
import { Channel, messageOf } from '../protocol/channel.ts'
import { serveCommands } from './commands.ts'
import { PiHost } from './host.ts'
import { serveLoops } from './loop/serve.ts'
import { serveMcp } from './mcp/index.ts'
import { serveModels } from './models/index.ts'
import { serveSessions } from './session.ts'

process.argv = [process.execPath, join(root, 'dist', 'bundle', 'cli.js')]
Object.assign(process.env, { PI_CODING_AGENT: 'true', AI_AGENT: 'pi' })
await configureHttp()

// Libraries take `process.send` as a sign that they run in their own worker, and would talk into our channel.
const send = process.send!.bind(process)
delete process.send

const channel = new Channel<DshApi, PiApi>({
  send: message => send(message, undefined, undefined, () => {}),
  onMessage: listener => process.on('message', listener),
})
process.on('disconnect', () => process.exit())

channel.serve({
  async load(options) {
    const host = new PiHost(channel, options)
    for (const event of ['uncaughtException', 'unhandledRejection'] as const) {
      process.on(event, (error: unknown) => host.report(`left an error unhandled: ${messageOf(error)}`))
    }
    for (const serve of [serveSessions, serveLoops, serveCommands, serveModels, serveMcp]) serve(host)
    return host.load()
  },
})
