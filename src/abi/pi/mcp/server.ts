/** One server under Pi's client: watches its connection, and adds what Pi lacks. */
import { reach } from '../../../vendor/members.ts'
import { importChunk } from '../../../vendor/pi.ts'
import type { McpClient, McpConnection, Pi } from '../../../vendor/types.ts'
import { redact } from '../../common/secrets.ts'
import { messageOf } from '../../protocol/channel.ts'
import { type McpLaunch, type McpLive, passesFilter, type PiServer } from '../../protocol/mcp.ts'
import { apart } from '../process/origin.ts'
import type { PromptCommands } from './prompts.ts'
import { answerQuestions } from './questions.ts'
import { adaptTransport } from './transport.ts'

/** A server that failed is tried again after a time that doubles. A program gets only a few tries. */
const RETRY = { firstMs: 1000, longestMs: 30_000, ofProgram: 3 }

interface Parts {
  /** Absent when nobody can answer. */
  ui: Pi.ExtensionUIContext | undefined
  prompts: PromptCommands
  launch(): Promise<McpLaunch>
  changed(live: McpLive): void
  reconnect(): Promise<void>
}

/** By the config that Pi was given, which it keeps in the connection's entry. */
const servers = new WeakMap<object, Server>()

let defaultTransport: Pi.McpTransportFactory
let loading: Promise<void> | undefined

/** Pi loads its MCP client only when there is a server, and so does this. */
export const loadRuntime = (): Promise<void> =>
  (loading ??= importChunk('runtime-').then(chunk => {
    const { McpServerConnection, createDefaultTransport } = reach('mcp chunk', chunk)
    const prototype = reach('McpServerConnection.prototype', McpServerConnection.prototype)
    const { changed } = prototype
    prototype.changed = function () {
      servers.get(this.entry.config)?.observe(this)
      changed.call(this)
    }
    defaultTransport = createDefaultTransport
  }))

export const createTransport: Pi.McpTransportFactory = (entry, ...rest) =>
  servers
    .get(entry.config)!
    .adapt(
      defaultTransport({ ...entry, config: { ...entry.config, headers: undefined } as typeof entry.config }, ...rest),
    )

export class Server {
  readonly name: string
  readonly registered: Pi.RegisteredMcpServer
  live: McpLive
  private readonly given: PiServer
  private readonly parts: Parts
  private readonly isProgram: boolean
  private attempt = Promise.withResolvers<void>()
  private connection: McpConnection | undefined
  private client: McpClient | undefined
  private listing = Promise.resolve()
  private launch: Promise<McpLaunch> | undefined
  private secrets: string[] = []
  private token = ''
  private failures = 0
  private retry: NodeJS.Timeout | undefined
  private disposed = false

  constructor(given: PiServer, registered: Pi.RegisteredMcpServer, parts: Parts) {
    this.name = given.name
    this.given = given
    this.registered = registered
    this.parts = parts
    const { config } = registered
    this.isProgram = !('url' in config)
    this.live = { state: 'connecting', tools: [], signsIn: 'url' in config && !config.headers && !config.auth }
    servers.set(config, this)
    parts.changed(this.live)
  }

  /** Resolves when its present attempt to connect has ended, and its prompts are known. */
  get settled(): Promise<void> {
    return this.attempt.promise
  }

  /** The next start runs the commands in `env` and `headers` again. A retry does not, as they may ask for a password. */
  forgetValues(): void {
    this.launch = undefined
    this.failures = 0
  }

  dispose(): void {
    this.disposed = true
    clearTimeout(this.retry)
    this.attempt.resolve()
    this.parts.prompts.set(this.name, [])
  }

  adapt(transport: ReturnType<Pi.McpTransportFactory>): typeof transport {
    return adaptTransport(transport, {
      isProgram: this.isProgram,
      takesQuestions: this.parts.ui !== undefined,
      launch: async () => {
        const launch = await (this.launch ??= this.parts.launch())
        const { config } = this.registered
        const url = 'url' in config ? new URL(config.url) : undefined
        const inUrl = url ? [...url.searchParams.values(), url.pathname] : []
        // Each word too, for the token of `Bearer <token>`.
        this.secrets = [...Object.values(launch.values), ...inUrl].flatMap(value => [value, ...value.split(/\s+/)])
        return launch
      },
      redact: text => this.redact(text),
      authorized: header => {
        this.token = header?.split(' ').at(-1) ?? ''
        this.live.signedIn = header !== null && this.live.signsIn
      },
      called: () => this.isProgram && !this.live.used && this.report({ used: true }),
    })
  }

  observe(connection: McpConnection): void {
    const { state } = connection
    // Pi also gives this to the model.
    connection.error &&= this.redact(connection.error)
    if (this.disposed || state === 'closed') return
    const inner = reach('McpServerConnection', connection)
    if (this.connection !== connection) this.filterTools((this.connection = connection))
    clearTimeout(this.retry)
    const live = { state, tools: connection.tools.map(({ name }) => name), resources: connection.hasResources }
    if (state === 'connecting') {
      if (this.live.state !== 'connecting') this.attempt = Promise.withResolvers()
      return this.report({ ...live, used: false })
    }
    if (state === 'connected' && inner.client !== this.client) this.adopt((this.client = inner.client!))
    this.report({ ...live, error: connection.error })
    // Pi also reports a change of tools or resources, which can come before the prompts are known.
    if (state === 'connected') return void this.listing.then(this.attempt.resolve)
    this.attempt.resolve()
    if (state !== 'failed' || (this.isProgram && this.failures >= RETRY.ofProgram)) return
    const ms = Math.min(RETRY.firstMs * 2 ** this.failures++, RETRY.longestMs)
    this.retry = apart(() => setTimeout(() => this.parts.reconnect().catch(() => {}), ms).unref())
  }

  private adopt(client: McpClient): void {
    const { ui } = this.parts
    this.forgetValues()
    if (ui) answerQuestions(client, this.name, ui)
    client.onNotification('notifications/prompts/list_changed', () => void this.listPrompts(client))
    this.listing = this.listPrompts(client)
  }

  private async listPrompts(client: McpClient): Promise<void> {
    const { prompts } = this.parts
    const connection = reach('McpServerConnection.prototype', this.connection)
    const request = (method: string, params: Record<string, unknown>) =>
      connection.withClient(current => current.request(method, params), true)
    try {
      const listed = client.serverCapabilities?.prompts ? await prompts.list(request) : []
      if (!this.disposed) this.report({ prompts: prompts.set(this.name, listed) })
    } catch (error) {
      if (!this.disposed) this.report({ error: `did not list its prompts: ${messageOf(error)}` })
    }
  }

  private filterTools(connection: McpConnection): void {
    const inner = reach('McpServerConnection', connection)
    const { onTools } = inner
    inner.onTools = () => {
      connection.tools = connection.tools.filter(({ name }) => passesFilter(this.given, name.replace(/\W/g, '_')))
      onTools(connection)
    }
  }

  private redact(text: string): string {
    return redact(text, [...this.secrets, this.token])
  }

  private report(changes: Partial<McpLive>): void {
    this.parts.changed((this.live = { ...this.live, ...changes }))
  }
}
