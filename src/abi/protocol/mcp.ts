/** What the two sides say about MCP servers. DSH reads the files and decides which client serves each. */
import type { Pi } from '../../vendor/types.ts'
import type { LoginStep } from './logins.ts'

export type McpClient = 'pi' | 'dsh'

/** What only a session's extension process knows. */
export interface McpState {
  /** The package that registers `/mcp`, which in Pi replaces the built-in MCP support. */
  takenOverBy?: string
  /** Nobody has decided on a project that had nothing to load when the session began. */
  project: 'trusted' | 'untrusted' | 'undecided'
  registered: { name: string; package: string; config: Pi.McpServerConfig }[]
  /** The process's environment, in which a package may have set what its servers refer to. */
  env: Record<string, string | undefined>
}

/** Regular expressions for the names of a server's tools, with `_` for each character that is no letter or digit. */
export interface ToolFilter {
  include?: string
  exclude?: string
}

export const passesFilter = ({ include = '', exclude }: ToolFilter, name: string): boolean =>
  new RegExp(include).test(name) && !(exclude && new RegExp(exclude).test(name))

/** A server for Pi's client. Its `env` and `headers` come with each start. */
export interface PiServer extends ToolFilter {
  /** Changes with anything in its entry. */
  key: string
  name: string
  source: string
  config: Pi.McpServerConfig
}

/** The values of a server's `env` or `headers`, and the variables that it must not inherit. */
export interface McpLaunch {
  values: Record<string, string>
  withheld: string[]
}

export interface McpLive {
  state: 'connecting' | 'connected' | 'disconnected' | 'failed' | 'needs-auth' | 'disabled' | 'unstarted'
  /** The last one, free of the server's secrets. It stays until the server has connected again. */
  error?: string
  tools: string[]
  /** The names of their commands. */
  prompts?: string[]
  resources?: boolean
  /** Whether the user can sign in to it with OAuth. */
  signsIn?: boolean
  signedIn?: boolean
  /** Whether a program that runs it has had a call, and so may hold something in memory. */
  used?: boolean
}

export interface McpServerInfo extends McpLive {
  name: string
  source: string
  client: McpClient
  /** Why that client serves it. */
  why: string
  exposure: string
  /** The fields of its entry that have no effect. */
  unused: string[]
}

export interface McpOverview {
  takenOverBy?: string
  servers: McpServerInfo[]
}

export const MCP_ACTIONS = ['reconnect', 'enable', 'disable', 'logout'] as const
export type McpAction = (typeof MCP_ACTIONS)[number]

declare module './api.ts' {
  interface PiApi {
    /** Has the process ask for `mcpServers` again. */
    mcpRefresh(): void
    /** Returns when the server has connected or failed. */
    mcpAct(action: 'reconnect' | 'logout', name: string): void
    mcpSignIn(name: string, show: (step: LoginStep) => void, signal: AbortSignal): void
    mcpRedirect(promptId: string, url: string): void
  }
  interface DshApi {
    /** Reads the files again, and gives the servers that Pi's client should have now. */
    mcpServers(id: string, state: McpState): { servers: PiServer[]; autoEnableCodemode?: boolean }
    mcpLaunch(id: string, key: string): McpLaunch
    mcpChanged(id: string, key: string, live: McpLive): void
    /** Runs `/pi mcp`. */
    mcpCommand(id: string, args: string): string
  }
}
