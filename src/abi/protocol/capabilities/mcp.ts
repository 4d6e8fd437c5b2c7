/** Rows for MCP. */
import { differs, type Rows, same } from './row.ts'

export const mcpRows = {
  'event:mcp_servers_change': same,
  'pi.registerMcpServer': differs(
    "DSH's MCP client connects the server. It has no OAuth and no resources, and every tool that is not hidden is declared to the model.",
  ),
  'pi.unregisterMcpServer': same,
  'pi.getMcpServers': same,
} satisfies Rows
