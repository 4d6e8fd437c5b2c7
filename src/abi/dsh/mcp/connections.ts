/**
 * The running MCP servers, each an instance of DSH's own client.
 *
 * The client wants a server name that is unique in all of DSH, while two projects may each have a server "db". So an
 * instance gets a private name and a scope that no agent sees, and sessions register its tools under the real name.
 */
import { randomBytes } from 'node:crypto'
import type { Context } from '@deepseek-ai/cordis'
import type { Scope } from '@deepseek-ai/dsh-scope'
import type { ToolDefinition } from '@deepseek-ai/dsh-tools'
import { SIGN_IN_REMEDY, type ClientConfig } from './config/client-config.ts'
import { redact } from '../../common/secrets.ts'
import { createScope } from '../compat/port/imports.ts'
import { listTools } from '../compat/tools.ts'

function secretsOf(config: ClientConfig): string[] {
  if (config.transport === 'stdio') return Object.values(config.env)
  const url = new URL(config.url)
  return [...Object.values(config.headers), ...url.searchParams.values(), url.pathname]
}

function explain(error: unknown, config: ClientConfig): string {
  let cause = error as Error & { code?: unknown; status?: unknown }
  while (cause.cause instanceof Error) cause = cause.cause
  // Each word too, for the token of `Bearer <token>`.
  const secrets = secretsOf(config).flatMap(value => [value, ...value.split(/\s+/)])
  const said = redact(cause.message || String(cause.code), secrets).slice(0, 300)
  if (config.transport === 'stdio') return `${said}; check that its command runs in ${config.cwd}`
  const status = cause.status ?? cause.code
  if (status === 401) return `it wants a sign-in, and DSH's MCP client has no OAuth; ${SIGN_IN_REMEDY}`
  if (status === 404 || status === 405) {
    return `it answered ${status}; DSH's MCP client has no SSE transport, so url must be the streamable HTTP address (often /mcp)`
  }
  return `${said}; check its url`
}

export class Connection {
  /** Rejects with the reason and the remedy, free of the server's secrets. */
  readonly ready: Promise<void>
  readonly prefix: string
  private readonly ctx: Context
  private readonly scope: Scope

  constructor(ctx: Context, config: ClientConfig) {
    const serverName = randomBytes(3).toString('hex')
    this.ctx = ctx
    this.prefix = `mcp__${serverName}__`
    this.scope = createScope(ctx, this)
    this.ready = import('@deepseek-ai/dsh-mcp-client')
      .then(client => this.scope.ctx.plugin(client, { ...config, serverName, failOnStartupError: true }))
      .then(
        () => {},
        (error: unknown) => Promise.reject(new Error(explain(error, config))),
      )
  }

  /** The server's tools as of now, under the client's names. */
  tools(): ToolDefinition[] {
    const names = listTools(this.ctx.tools, this).map(schema => schema.name)
    return names.filter(name => name.startsWith(this.prefix)).flatMap(name => this.ctx.tools.get(name, this) ?? [])
  }

  close(): Promise<void> {
    return this.scope.dispose()
  }
}

export interface Lease {
  connection: Connection
  release(): void
}

/** Sessions that ask for the same server with the same settings and directory share one running copy. */
export class Connections {
  private readonly ctx: Context
  private readonly open = new Map<string, { connection: Connection; users: Set<Lease> }>()

  constructor(ctx: Context) {
    this.ctx = ctx
  }

  get any(): boolean {
    return this.open.size > 0
  }

  lease(name: string, config: ClientConfig): Lease {
    const key = JSON.stringify([name, config])
    const shared = this.open.get(key) ?? { connection: new Connection(this.ctx, config), users: new Set() }
    this.open.set(key, shared)
    const forget = (): void => void (this.open.get(key) === shared && this.open.delete(key))
    // The next session tries a failed server again.
    shared.connection.ready.catch(forget)
    const lease: Lease = {
      connection: shared.connection,
      release() {
        if (!shared.users.delete(lease) || shared.users.size > 0) return
        forget()
        // The client logs its own trouble with stopping a server.
        shared.connection.close().catch(() => {})
      },
    }
    shared.users.add(lease)
    return lease
  }
}
