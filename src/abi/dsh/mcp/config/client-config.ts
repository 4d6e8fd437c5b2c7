/** Turns a server entry into the config of DSH's MCP client. */
import { resolve } from 'node:path'
import { expandHome } from '../../../common/home.ts'
import type { ServerEntry } from './entry.ts'
import { expandArgument, expandUrl, expandValue, type Environment } from './references.ts'

export type ClientConfig = { toolCallTimeoutMs: number } & (
  | { transport: 'stdio'; command: string; args: string[]; env: Record<string, string>; cwd: string }
  | { transport: 'streamable-http'; url: string; headers: Record<string, string> }
)

const OTHER_CLIENT = 'list a Pi package that provides /mcp in piPackages'
export const SIGN_IN_REMEDY = `give it a token in headers.Authorization, or ${OTHER_CLIENT}`

export const timeoutMs = ({ timeout, requestTimeoutMs = 0 }: ServerEntry): number =>
  timeout ? timeout * 1000 : requestTimeoutMs > 0 ? requestTimeoutMs : 60_000

function refuseUnsupported(entry: ServerEntry): void {
  const lacks = (what: string, remedy: string) => new Error(`DSH's MCP client has no ${what}; ${remedy}`)
  if (entry.type === 'sse' || entry.httpTransport === 'sse') {
    throw lacks('SSE transport', `use the server's streamable HTTP address (often /mcp), or ${OTHER_CLIENT}`)
  }
  if (entry.socket) throw lacks('socket transport', `use "command" or "url", or ${OTHER_CLIENT}`)
  // Running these tools unasked would drop a check that the user set up.
  if (entry.approveTools === true || (entry.approveTools && entry.approveTools.length > 0)) {
    throw lacks('"approveTools"', `remove that field, or ${OTHER_CLIENT}`)
  }
}

async function expandAll(field: string, values: Record<string, string> = {}, env: Environment, cwd: string) {
  const expanded = Object.entries(values).map(async ([key, value]) => [
    key.trim(),
    await expandValue(`${field}.${key}`, value, env, cwd),
  ])
  return Object.fromEntries(await Promise.all(expanded)) as Record<string, string>
}

async function httpFields(entry: ServerEntry, env: Environment, cwd: string) {
  const url = expandUrl(entry.url ?? '', env)
  const parsed = URL.parse(url)
  if (!parsed || !/^https?:$/.test(parsed.protocol)) throw new Error('url must start with http:// or https://')
  if (parsed.username || parsed.password) throw new Error('url must not hold a password; use headers.Authorization')
  const headers = await expandAll('headers', entry.headers, env, cwd)
  if (Object.keys(headers).some(key => key.toLowerCase() === 'authorization')) return { url, headers }
  const token = entry.bearerToken ?? (entry.bearerTokenEnv && `\${${entry.bearerTokenEnv}}`)
  if (token) headers.Authorization = `Bearer ${await expandValue('the bearer token', token, env, cwd)}`
  else if (entry.oauth || entry.auth) throw new Error(`DSH's MCP client has no OAuth sign-in; ${SIGN_IN_REMEDY}`)
  return { url, headers }
}

/** Rejects with the reason and the remedy when the client cannot run the entry. `cwd` is the session's directory. */
export async function clientConfig(entry: ServerEntry, env: Environment, cwd: string): Promise<ClientConfig> {
  refuseUnsupported(entry)
  const toolCallTimeoutMs = timeoutMs(entry)
  if (entry.type ? entry.type !== 'stdio' : entry.url) {
    return { transport: 'streamable-http', ...(await httpFields(entry, env, cwd)), toolCallTimeoutMs }
  }
  if (!entry.command) throw new Error('a stdio server needs "command"')
  const expand = (text: string) => expandHome(expandArgument(text, env))
  return {
    transport: 'stdio',
    command: expand(entry.command),
    args: (entry.args ?? []).map(expand),
    env: await expandAll('env', entry.env, env, cwd),
    cwd: resolve(cwd, expand(entry.cwd ?? '.')),
    toolCallTimeoutMs,
  }
}
