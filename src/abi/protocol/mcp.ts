/** What DSH needs from a session's extension process to decide which MCP servers to run. */
import type { Pi } from '../../vendor/types.ts'

export interface McpState {
  /** The package that registers `/mcp`, which in Pi replaces the built-in MCP support. */
  takenOverBy?: string
  /** The project's MCP files, if it is trusted. */
  projectFiles: string[]
  registered: { name: string; package: string; config: Pi.McpServerConfig }[]
  /** The process's environment, in which a package may have set what its servers refer to. */
  env: Record<string, string | undefined>
}

declare module './api.ts' {
  interface PiApi {
    mcpState(): McpState
  }
  interface DshApi {
    /** The packages have started, or one has registered or removed a server. */
    mcpChanged(id: string): void
  }
}
