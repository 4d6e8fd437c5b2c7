/** Changes one of Pi's MCP transports in place. */
import { reach } from '../../../vendor/members.ts'
import type { McpTransport } from '../../../vendor/types.ts'
import type { McpLaunch } from '../../protocol/mcp.ts'
import { apart } from '../process/origin.ts'

type Message = Parameters<McpTransport['send']>[0]

/** Where the stateless revision of the protocol has what earlier ones send with `initialize`. */
const CAPABILITIES = 'io.modelcontextprotocol/clientCapabilities'

interface Changes {
  isProgram: boolean
  takesQuestions: boolean
  launch(): Promise<McpLaunch>
  redact(text: string): string
  called(): void
  /** The credentials of the last request. */
  authorized(header: string | null): void
}

function offeringQuestions(message: Message): Message {
  const { method, params } = message as { method?: string; params?: Record<string, Record<string, object>> }
  const offer = (capabilities: object | undefined) => ({ ...capabilities, elicitation: { form: {}, url: {} } })
  if (method === 'initialize')
    return { ...message, params: { ...params, capabilities: offer(params!.capabilities) } } as Message
  const meta = params?.['_meta']
  return meta?.[CAPABILITIES]
    ? ({ ...message, params: { ...params, _meta: { ...meta, [CAPABILITIES]: offer(meta[CAPABILITIES]) } } } as Message)
    : message
}

function watchHttp(transport: McpTransport, { authorized }: Changes): void {
  const inner = reach('StreamableHttpTransport', transport)
  const { fetch } = inner
  inner.fetch = async (url, init) => {
    const [response, headers] = [await fetch(url, init), new Headers(init?.headers)]
    authorized(headers.get('authorization'))
    if (response.status !== 400 || !headers.has('mcp-session-id')) return response
    // Pi starts a new session on a 404, as the protocol says. Many servers, its reference server too, say 400 instead.
    const body = await response.text()
    return new Response(body, { status: /session|not initialized/i.test(body) ? 404 : 400, headers: response.headers })
  }
}

export function adaptTransport(transport: McpTransport, changes: Changes): McpTransport {
  const inner = reach('McpTransport', transport)
  const [start, send] = [inner.start.bind(transport), inner.send.bind(transport)]
  inner.start = async () => {
    const { values, withheld } = await changes.launch()
    const env = { ...Object.fromEntries(withheld.map(name => [name, undefined])), ...values }
    inner.options = { ...inner.options, ...(changes.isProgram ? { env } : { headers: values }) }
    // The model's call may be what starts a server again, which is still the user's program and not the call's.
    return apart(start)
  }
  inner.send = (message, options) => {
    if ('method' in message && message.method === 'tools/call') changes.called()
    return send(changes.takesQuestions ? offeringQuestions(message) : message, options).catch((error: Error) => {
      // A server may echo the headers that it was sent.
      if (Object.hasOwn(error, 'message')) error.message = changes.redact(error.message)
      throw error
    })
  }
  if (!changes.isProgram) watchHttp(transport, changes)
  return transport
}
