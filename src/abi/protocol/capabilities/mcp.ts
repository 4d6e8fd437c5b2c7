/** Rows for MCP. */
import { type Rows, same } from './row.ts'

export const mcpRows = {
  'event:mcp_servers_change': same,
  'pi.registerMcpServer': same,
  'pi.unregisterMcpServer': same,
  'pi.getMcpServers': same,
} satisfies Rows
