/**
 * Pi's MCP extension for one session. It reads its files only at the start, but follows registered servers at any
 * time, so it is shown every server as a registered one.
 */
import { setImmediate, setTimeout as sleep } from 'node:timers/promises'
import { runFactory } from '../../../vendor/internals.ts'
import { pi } from '../../../vendor/pi.ts'
import type { Pi } from '../../../vendor/types.ts'
import { messageOf } from '../../protocol/channel.ts'
import type { PiServer } from '../../protocol/mcp.ts'
import type { DshChannel } from '../process/channel.ts'
import { apart } from '../process/origin.ts'
import type { PromptCommands } from './prompts.ts'
import { createTransport, loadRuntime, Server } from './server.ts'

type Handler = (event: unknown, ctx: Pi.ExtensionContext) => unknown

/** As long as Pi holds a first request for a server whose tools are declared in it. */
const DIRECT_WAIT_MS = 10_000

/** DSH words the states of servers itself, without their secrets. This is what else Pi's summary can hold. */
const ATTENTION = { start: 'MCP servers need attention', other: /^ +(.* only reachable from codemode .*)$/gm }

interface Parts {
  channel: DshChannel
  api: Pi.ExtensionAPI
  prompts: PromptCommands
  id(): string
  ask(): Promise<{ servers: PiServer[]; autoEnableCodemode?: boolean }>
}

/** Has Pi check a server's fields, by registering it where that has no effect. */
async function checked({ name, source, config, key }: PiServer, cwd: string): Promise<Pi.RegisteredMcpServer> {
  const settingsManager = pi.SettingsManager.inMemory({}, { projectTrusted: false })
  const loader = new pi.DefaultResourceLoader({ cwd, agentDir: pi.getAgentDir(), settingsManager })
  const runtime = pi.createExtensionRuntime()
  try {
    await runFactory(loader, runtime, name, api => api.registerMcpServer(name, config))
  } catch (error) {
    throw new Error(messageOf(error).replace(/^.*: server "[^"]*":? /, ''), { cause: error })
  }
  // With the key, Pi sees a change that is only in `env` or `headers`.
  return { name, extensionPath: source, config: Object.assign(runtime.mcpServers.get(name)!.config, { key }) }
}

export class PiClient {
  private readonly parts: Parts
  private readonly byKey = new Map<string, Server | undefined>()
  private readonly handlers = new Map<string, Handler>()
  private command!: Pi.RegisteredCommand['handler']
  private ctx: Pi.ExtensionContext | undefined
  private autoEnableCodemode: boolean | undefined
  private started = false
  private refreshing: Promise<void> = Promise.resolve()
  private unawaited: Server[] = []

  constructor(parts: Parts) {
    this.parts = parts
  }

  get servers(): Server[] {
    return [...this.byKey.values()].filter(server => server !== undefined)
  }

  /** Runs Pi's factory. Its handlers stay idle until there is a server. */
  load(): void | Promise<void> {
    const { api } = this.parts
    const on = (event: string, handler: Handler): void => {
      this.handlers.set(event, handler)
      if (event === 'session_start' || event === 'mcp_servers_change') return
      ;(api.on as typeof on)(event, (payload, ctx) => (this.started ? handler(payload, ctx) : undefined))
    }
    return pi.createMcpExtension({
      loadConfig: () => ({ servers: [], errors: [], autoEnableCodemode: this.autoEnableCodemode }),
      createTransport,
      // DSH may run on another machine than the user's browser.
      openUrl() {},
      startupWaitMs: 0,
    })({
      ...api,
      on: on as Pi.ExtensionAPI['on'],
      getMcpServers: () => this.servers.map(({ registered }) => registered),
      registerCommand: (_name, { handler }) => void (this.command = handler),
    })
  }

  start(ctx: Pi.ExtensionContext): Promise<void> {
    this.ctx = ctx
    return this.refresh()
  }

  stop(): void {
    this.ctx = undefined
    for (const server of this.servers) server.dispose()
  }

  /** Returns once Pi knows of the servers as they are now, and before they have connected. */
  refresh(): Promise<void> {
    const { channel } = this.parts
    return (this.refreshing = this.refreshing
      .then(() => apart(() => this.follow()))
      .catch(
        error => void (this.ctx && channel.report(`The MCP servers were not brought up to date: ${messageOf(error)}`)),
      ))
  }

  /** Waits, once for each, for the servers whose tools belong in the next request. */
  async waitForDirect(): Promise<void> {
    await this.refreshing
    const waiting = this.unawaited.splice(0).map(({ settled }) => settled)
    if (waiting.length > 0) await Promise.race([Promise.all(waiting), sleep(DIRECT_WAIT_MS, undefined, { ref: false })])
  }

  /** The outcome shows in the server's state. */
  async act(action: 'reconnect' | 'logout', name: string): Promise<void> {
    const server = this.servers.find(each => each.name === name)
    server?.forgetValues()
    await this.run(`${action} ${name}`, { notify() {} })
    await server?.settled
  }

  /** Runs Pi's own `/mcp`, with `ui` in place of the session's. */
  async run(args: string, ui: Partial<Pi.ExtensionUIContext>): Promise<void> {
    await apart(() => this.command(args, { hasUI: true, mode: 'rpc', ui } as Pi.ExtensionCommandContext))
  }

  private async follow(): Promise<void> {
    if (!this.ctx) return
    const { servers, autoEnableCodemode } = await this.parts.ask()
    const gone = [...this.byKey].filter(([key]) => !servers.some(server => server.key === key))
    const added = servers.filter(({ key }) => !this.byKey.has(key))
    if (gone.length + added.length === 0) return
    await loadRuntime()
    const { ctx } = this
    if (!ctx) return
    const quiet = Object.create(ctx, { ui: { value: { notify: this.notify } } }) as Pi.ExtensionContext
    this.autoEnableCodemode = autoEnableCodemode
    if (!this.started) this.handlers.get('session_start')!({}, quiet)
    this.started = true
    for (const [key, server] of gone) {
      this.byKey.delete(key)
      server?.dispose()
    }
    for (const server of added) this.byKey.set(server.key, await this.create(server, ctx))
    // It returns when the servers have connected, and reports its own failures.
    Promise.resolve(this.handlers.get('mcp_servers_change')!({}, quiet)).catch(() => {})
    await setImmediate()
  }

  private async create(given: PiServer, ctx: Pi.ExtensionContext): Promise<Server | undefined> {
    const { channel, prompts } = this.parts
    const [id, { key, name }] = [this.parts.id(), given]
    try {
      const server = new Server(given, await checked(given, ctx.cwd), {
        ui: ctx.hasUI ? ctx.ui : undefined,
        prompts,
        launch: () => channel.call.mcpLaunch(id, key),
        changed: live => channel.tell.mcpChanged(id, key, live),
        reconnect: () => this.run(`reconnect ${name}`, { notify() {} }),
      })
      const { exposure, toolExposure = {} } = given.config
      if ([exposure, ...Object.values(toolExposure)].includes('direct')) this.unawaited.push(server)
      return server
    } catch (error) {
      channel.tell.mcpChanged(id, key, { state: 'failed', error: messageOf(error), tools: [] })
      return undefined
    }
  }

  private readonly notify = (text: string): void => {
    const lines = text.startsWith(ATTENTION.start)
      ? [...text.matchAll(ATTENTION.other)].map(([, line]) => `MCP server ${line}`)
      : [text]
    for (const line of lines) this.parts.channel.report(line, { severity: 'warning' })
  }
}
