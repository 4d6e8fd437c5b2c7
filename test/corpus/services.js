// The outside world of the corpus: search and model servers, on one loopback port.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { text } from 'node:stream/consumers'
import { startModel } from '../rig/index.js'

export const GATEWAY_KEY = 'sk-corpus'

const hit = query => ({ title: `All about ${query}`, url: 'https://example.com/hit', content: 'Herons stand still.' })

const searchEvents = ({ headers }) => [
  {
    type: 'content_block_start',
    content_block: { type: 'web_search_tool_result', content: [{ type: 'web_search_result', ...hit('herons') }] },
  },
  { type: 'content_block_delta', delta: { type: 'text_delta', text: `Searched with ${headers['x-api-key']}` } },
]

const PAGES = {
  '/api/experimental/web_search': () => ({ results: [hit('herons')] }),
  '/health': () => ({ status: 'ok' }),
  '/props': () => ({ modalities: { vision: false } }),
  '/search': url => ({ results: [hit(url.searchParams.get('q'))] }),
  '/model/info': () => ({ data: [{ model_name: 'gateway-chat', model_info: { mode: 'chat' } }] }),
  '/v1/models': () => ({ data: [{ id: 'gateway-chat' }] }),
  '/v1/skills': () => ({ data: [{ id: 'tides', name: 'tide-tables', description: 'Reads tide tables' }] }),
}

export async function startServices() {
  const model = await startModel(({ body, headers }) => `${body.model} answers ${headers.authorization}`)
  const server = createServer(async (request, response) => {
    const url = new URL(request.url, 'http://127.0.0.1')
    if (url.pathname.endsWith('/chat/completions')) {
      const headers = { authorization: request.headers.authorization }
      const reply = await fetch(`${model.url}/chat/completions`, { method: 'POST', headers, body: await text(request) })
      return response.writeHead(200, { 'content-type': 'text/event-stream' }).end(await reply.text())
    }
    if (url.pathname === '/anthropic/v1/messages')
      return response.end(
        searchEvents(request)
          .map(event => `data: ${JSON.stringify(event)}\n\n`)
          .join(''),
      )
    const page = PAGES[url.pathname]?.(url)
    response.writeHead(page ? 200 : 404, { 'content-type': 'application/json' }).end(JSON.stringify(page ?? {}))
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')
  return {
    url: `http://127.0.0.1:${server.address().port}`,
    close() {
      server.close().closeAllConnections()
      model.close()
    },
  }
}
