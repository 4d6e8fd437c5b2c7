/** Where Pi's MCP files are. */
import { existsSync } from 'node:fs'
import { join } from 'node:path'

/** The user's files that exist, weakest first. */
export const userFiles = (home: string, agentDir: string): string[] =>
  [
    join(home, '.config', 'mcp', 'mcp.json'),
    join(home, '.agents', 'mcp.json'),
    join(home, '.agents', 'mcp', 'mcp.json'),
    join(agentDir, 'mcp.json'),
  ].filter(path => existsSync(path))

/** A project's files that exist, weakest first. They outrank the user's. */
export const projectFiles = (cwd: string): string[] =>
  [join(cwd, '.mcp.json'), join(cwd, '.pi', 'mcp.json')].filter(path => existsSync(path))
