/** Pi's MCP files, merged into one list of servers. */
import { readFile } from 'node:fs/promises'
import type { ParseError } from 'jsonc-parser'
import * as z from 'zod'
import { parseEntry, serverKey, serverLabel, withKnownKeys, type Server } from './entry.ts'
import { literalSecrets } from './secrets.ts'

export interface Layers {
  /** Switched-off servers are included, because they still outrank a registered server of that name. */
  servers: Server[]
  problems: string[]
}

const table = z.record(z.string(), z.unknown()).optional()
const fileSchema = z.object({ mcpServers: table, 'mcp-servers': table, servers: z.unknown().optional() })

async function readEntries(path: string): Promise<Record<string, unknown>> {
  // Unlike JSON.parse, this parser accepts comments and reports a position without quoting the text, which may be secret.
  const { parse, printParseErrorCode } = await import('jsonc-parser')
  const source = new TextDecoder().decode(await readFile(path))
  const errors: ParseError[] = []
  const value: unknown = parse(source, errors, { allowTrailingComma: true, allowEmptyContent: true })
  if (errors[0]) {
    const line = source.slice(0, errors[0].offset).split(/\r\n?|\n/).length
    throw new Error(`it is not UTF-8 JSON (${printParseErrorCode(errors[0].error)} on line ${line})`)
  }
  const file = fileSchema.safeParse(withKnownKeys(value ?? {}, Object.keys(fileSchema.shape)))
  if (!file.success) throw new Error('it must hold an object with an "mcpServers" object')
  const entries = file.data.mcpServers ?? file.data['mcp-servers']
  if (!entries && file.data.servers) throw new Error('its servers are under "servers"; rename that key to "mcpServers"')
  return entries ?? {}
}

function define(name: string, source: string, value: unknown, earlier: Server | undefined): Server {
  if (!/^[\w-]+$/.test(name)) throw new Error('a name may hold only letters, digits, "_" and "-"')
  if (earlier && earlier.name !== name) throw new Error(`it clashes with "${earlier.name}"; rename one of them`)
  const entry = parseEntry(value)
  // A new address never inherits the earlier entry's headers or environment.
  if (entry.command ?? entry.url ?? entry.socket) return { name, source, entry }
  if (!earlier) throw new Error('it needs "command" or "url"')
  return { ...earlier, entry: { ...earlier.entry, ...entry } }
}

/** Later files win. A bad file or entry is reported and left out; this never rejects. */
export async function readLayers(paths: string[]): Promise<Layers> {
  const servers = new Map<string, Server>()
  const problems: string[] = []
  for (const source of new Set(paths)) {
    const entries = await readEntries(source).catch((error: Error) => {
      problems.push(`MCP file ${source} is skipped: ${error.message}`)
      return {}
    })
    for (const [written, value] of Object.entries(entries)) {
      const name = written.trim()
      if (value === null) continue
      try {
        servers.set(serverKey(name), define(name, source, value, servers.get(serverKey(name))))
      } catch (error) {
        problems.push(`${serverLabel({ name, source })} is skipped: ${(error as Error).message}`)
      }
    }
  }
  for (const server of servers.values()) {
    const fields = server.entry.enabled === false ? [] : literalSecrets(server.entry)
    if (fields.length === 0) continue
    problems.push(
      `${serverLabel(server)} has a secret written out in ${fields.join(', ')}; ` +
        'keep it in an environment variable and write ${NAME} instead',
    )
  }
  return { servers: [...servers.values()], problems }
}
