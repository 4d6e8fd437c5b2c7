/** One entry of an `mcpServers` object, with the fields that Pi and other MCP clients write. */
import * as z from 'zod'

/** Files are typed by hand, so a known key counts in any letter case and `null` counts as absent. */
export function withKnownKeys(value: unknown, keys: string[]): unknown {
  if (typeof value !== 'object' || value === null || Array.isArray(value)) return value
  const known = new Map(keys.map(key => [key.toLowerCase(), key]))
  const present = Object.entries(value).filter(([, field]) => field !== null)
  return Object.fromEntries(present.map(([key, field]) => [known.get(key.trim().toLowerCase()) ?? key, field]))
}

const word = <const T extends string[]>(...values: T) => z.string().trim().toLowerCase().pipe(z.enum(values))
const text = z.union([z.string(), z.number(), z.boolean()], 'expected a string').transform(String)
const texts = z.record(z.string(), text)
const exposure = word('codemode', 'codemode-deferred', 'deferred', 'direct', 'hidden')
const MAX_TIMER_MS = 2 ** 31 - 1

const fields = z
  .object({
    type: word('stdio', 'http', 'streamable-http', 'sse'),
    httpTransport: word('streamable-http', 'sse'),
    enabled: z.boolean(),
    disabled: z.boolean(),
    command: z.string().trim().min(1),
    args: z.array(text),
    env: texts,
    cwd: z.string().trim(),
    url: z.string().trim().min(1),
    socket: z.string(),
    headers: texts,
    bearerToken: z.string(),
    bearerTokenEnv: z.string().trim(),
    auth: z.unknown(),
    oauth: z.unknown(),
    approveTools: z.union([z.boolean(), z.array(z.string())]),
    timeout: z
      .number()
      .positive()
      .max(MAX_TIMER_MS / 1000),
    requestTimeoutMs: z.number().max(MAX_TIMER_MS),
    exposure,
    toolExposure: z.record(z.string(), exposure),
    includeTools: z.array(z.string()),
    excludeTools: z.array(z.string()),
  })
  .partial()

export type ServerEntry = Omit<z.output<typeof fields>, 'disabled'>

export interface Server {
  name: string
  /** The file or the extension that defines it. */
  source: string
  entry: ServerEntry
}

/** Throws a message that names the field and never repeats its value. `disabled` is folded into `enabled`. */
export function parseEntry(value: unknown): ServerEntry {
  const parsed = fields.safeParse(withKnownKeys(value, Object.keys(fields.shape)))
  if (!parsed.success) {
    throw new Error(
      parsed.error.issues.map(({ path, message }) => `${path.join('.') || 'entry'}: ${message}`).join('; '),
    )
  }
  const { disabled, ...entry } = parsed.data
  return disabled === undefined ? entry : { ...entry, enabled: !disabled && entry.enabled !== false }
}

/** Pi counts names that differ only in `-` and `_` as one server. */
export const serverKey = (name: string): string => name.replaceAll('-', '_')

export const serverLabel = ({ name, source }: Pick<Server, 'name' | 'source'>): string =>
  `MCP server ${JSON.stringify(name)} (${source})`
