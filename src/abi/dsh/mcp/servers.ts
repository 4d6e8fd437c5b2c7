/** The MCP servers of one session, and their tools in that session's scope. */
import { setTimeout as sleep } from 'node:timers/promises'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import { clientConfig, timeoutMs } from './config/client-config.ts'
import { serverLabel } from './config/entry.ts'
import { piToolNames } from './config/tool-names.ts'
import { messageOf } from '../../protocol/channel.ts'
import type { Session } from '../session/session.ts'
import type { Connections, Lease } from './connections.ts'
import { type Wanted, wantedServers } from './wanted.ts'
import type { Problems } from '../process/problems.ts'

/** The longest that a request waits for a server. Long enough for `npx` to fetch one. */
const MAX_WAIT_MS = 30_000

interface Mount {
  server: Wanted
  status: 'connecting' | 'connected' | 'failed'
  lease?: Lease
  /** By the name that the model sees. `source` is the client's own definition. */
  tools: Map<string, { source: ToolDefinition; dispose(): void }>
}

const keyOf = ({ name, source, entry }: Wanted): string => JSON.stringify([name, source, entry])

export class SessionServers {
  /** Set while servers are being brought up to date. Never rejects. */
  pending: Promise<void> | undefined
  private readonly parts: { problems: Problems; connections: Connections; trustProject: boolean }
  private readonly session: Session
  private readonly mounts = new Map<string, Mount>()
  private takenOverBy: string | undefined
  private disposed = false

  constructor(parts: SessionServers['parts'], session: Session) {
    this.parts = parts
    this.session = session
    session.scope.ctx.effect(() => () => {
      this.disposed = true
      for (const key of this.mounts.keys()) this.unmount(key)
    })
  }

  get tools(): ToolDefinition[] {
    return [...this.mounts.values()].flatMap(({ tools }) =>
      [...tools].map(([name, { source }]) => ({ ...source, name })),
    )
  }

  /** Like `update`, and servers that have failed get another chance. */
  retry(): Promise<void> {
    for (const [key, { status }] of this.mounts) if (status === 'failed') this.unmount(key)
    return this.update()
  }

  /** Reads the files and the registrations again. */
  update(): Promise<void> {
    const updating = (this.pending ?? Promise.resolve())
      .then(() => this.reconcile())
      .catch(error => this.parts.problems.reportFailure(error, this.session.id))
      .finally(() => this.pending === updating && (this.pending = undefined))
    return (this.pending = updating)
  }

  describe(): string[] {
    if (this.takenOverBy) return [`MCP is left to ${this.takenOverBy}, which provides /mcp.`]
    return [...this.mounts.values()].map(
      ({ server, status, tools }) =>
        `${serverLabel(server)}: ${status}${status === 'connected' ? `, tools: ${tools.size}` : ''}`,
    )
  }

  /** Follows the tools that the clients have registered, which change when a server says so or reconnects. */
  refreshTools(): void {
    for (const { server, lease, tools } of this.mounts.values()) {
      if (!lease) continue
      const sources = lease.connection.tools()
      const names = piToolNames(
        server,
        lease.connection.prefix,
        sources.map(source => source.name),
      )
      for (const [name, { source, dispose }] of tools) {
        if (sources.includes(source) && names.get(source.name) === name) continue
        tools.delete(name)
        dispose()
      }
      for (const source of sources) {
        const name = names.get(source.name)
        if (!name || tools.has(name)) continue
        try {
          tools.set(name, { source, dispose: this.session.scope.ctx.tools.register({ ...source, name }) })
        } catch (error) {
          this.report(server, `cannot offer ${name}: ${messageOf(error)}`)
        }
      }
    }
  }

  private async reconcile(): Promise<void> {
    const { parts, session } = this
    // A process that has ended has been reported by its owner.
    const state = await session.process?.channel.call.mcpState().catch(() => undefined)
    // Only the process knows whether a package has taken MCP over, and whether the project is trusted.
    if (session.runsPi && !state) return
    this.takenOverBy = state?.takenOverBy
    const found = await wantedServers(state, parts.trustProject ? session.cwd : undefined)
    for (const message of found.problems) parts.problems.report({ severity: 'warning', message }, session.id)
    const wanted = new Map(found.wanted.map(server => [keyOf(server), server]))
    if (this.disposed) return
    for (const key of this.mounts.keys()) if (!wanted.has(key)) this.unmount(key)
    const added = [...wanted].filter(([key]) => !this.mounts.has(key))
    await Promise.all(added.map(([key, server]) => this.mount(key, server)))
  }

  private async mount(key: string, server: Wanted): Promise<void> {
    const mount: Mount = { server, status: 'connecting', tools: new Map() }
    const isCurrent = (): boolean => this.mounts.get(key) === mount
    this.mounts.set(key, mount)
    const connect = async (): Promise<void> => {
      const config = await clientConfig(server.entry, server.env, this.session.cwd)
      if (!isCurrent()) return
      mount.lease = this.parts.connections.lease(server.name, config)
      await mount.lease.connection.ready
      mount.status = 'connected'
      this.refreshTools()
    }
    const connecting = connect().catch(error => {
      mount.status = 'failed'
      if (isCurrent()) this.report(server, `did not start: ${messageOf(error)}`)
    })
    const waitMs = Math.min(timeoutMs(server.entry), MAX_WAIT_MS)
    await Promise.race([connecting, sleep(waitMs, undefined, { ref: false })])
    if (isCurrent() && mount.status === 'connecting') {
      this.report(server, `has not answered in ${waitMs / 1000} s; its tools will be added when it does`)
    }
  }

  private unmount(key: string): void {
    const { tools, lease } = this.mounts.get(key)!
    this.mounts.delete(key)
    for (const { dispose } of tools.values()) dispose()
    lease?.release()
  }

  private report(server: Wanted, what: string): void {
    this.parts.problems.report({ severity: 'warning', message: `${serverLabel(server)} ${what}` }, this.session.id)
  }
}
