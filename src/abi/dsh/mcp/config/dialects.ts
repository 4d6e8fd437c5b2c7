/** Reads the shapes in which other programs write an MCP file. */
import { keyIn } from '../../../common/json.ts'

type Fields = Record<string, unknown>

/** Where Pi, Claude Code and Cursor; then VS Code and its settings, OpenCode and Zed keep their servers. */
const TABLES = [['mcpServers'], ['mcp-servers'], ['servers'], ['mcp', 'servers'], ['mcp'], ['context_servers']]

const ADDRESSES = ['command', 'url', 'serverUrl', 'httpUrl']

export const hasAddress = (value: unknown): boolean => ADDRESSES.some(key => keyIn(value, key))

/** The path of each object of servers in a file. A README often shows the servers alone, with nothing around them. */
export function tablesIn(file: Fields): { path: string[]; table: unknown }[] {
  const found = TABLES.flatMap(keys => {
    const path: string[] = []
    const table = keys.reduce<unknown>((outer, key) => {
      const written = keyIn(outer, key)
      return written && path.push(written) ? (outer as Fields)[written] : undefined
    }, file)
    return table === undefined || table === null || (keys.join() === 'mcp' && keyIn(table, 'servers'))
      ? []
      : [{ path, table }]
  })
  return found.length === 0 && Object.values(file).some(hasAddress) ? [{ path: [], table: file }] : found
}

const SYNONYMS = { serverUrl: 'url', httpUrl: 'url', environment: 'env', transport: 'type', transportType: 'type' }
const TYPES: Fields = { local: 'stdio', remote: 'http', streamablehttp: 'http' }

/** An entry under the `known` keys. An empty value counts as absent, as editors leave such behind. */
export function inPiWords(entry: Fields, known: string[]): Fields {
  const names = new Map(
    [...Object.entries(SYNONYMS), ...known.map(key => [key, key])].map(([from, to]) => [from!.toLowerCase(), to!]),
  )
  const present = Object.entries(entry).filter(
    ([, value]) => value !== null && !(typeof value === 'string' && !value.trim()),
  )
  const fields = Object.fromEntries(present.map(([key, value]) => [names.get(key.trim().toLowerCase()) ?? key, value]))
  const { type, command, args } = fields
  const plainType = typeof type === 'string' && type.toLowerCase().replace(/[^a-z]/g, '')
  if (plainType && Object.hasOwn(TYPES, plainType)) fields.type = TYPES[plainType]
  if (Array.isArray(command)) Object.assign(fields, { command: command[0], args: command.slice(1).concat(args ?? []) })
  return fields
}
