// A scripted OpenAI-compatible model on loopback. It serves both DSH and Pi.
import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'

/** A reply that calls one tool. */
export const call = (name, args = {}) => ({ toolCalls: [{ name, args }] })

/** A reply that makes several `call`s at once. */
export const calls = (...replies) => ({ toolCalls: replies.flatMap(reply => reply.toolCalls) })

/** The text of one wire message. */
export function textOf({ content }) {
  return Array.isArray(content) ? content.map(part => part.text ?? '').join('') : (content ?? '')
}

/** One request as the model received it. */
class ModelRequest {
  /** True once the client has hung up without a whole reply. */
  aborted = false

  constructor({ url, headers }, body) {
    Object.assign(this, { url, headers, body, messages: body.messages ?? [] })
  }

  #texts(...roles) {
    return this.messages.filter(message => roles.includes(message.role)).map(textOf)
  }

  get system() {
    return this.#texts('system', 'developer').join('\n')
  }

  get userTexts() {
    return this.#texts('user')
  }

  get toolResults() {
    return this.#texts('tool')
  }

  get text() {
    return this.messages.map(textOf).join('\n')
  }

  get tools() {
    return (this.body.tools ?? []).map(tool => tool.function)
  }

  get toolNames() {
    return this.tools.map(tool => tool.name)
  }

  tool(name) {
    return this.tools.find(tool => tool.name === name)
  }
}

const isTitle = request => request.system.startsWith('Create a concise title')
const isCompaction = request =>
  'x-deepseek-harness-compact' in request.headers || request.system.startsWith('You are a context summarization')

function deltas({ reasoning, text, toolCalls = [] }, nextCallId) {
  return [
    { role: 'assistant' },
    ...[reasoning ?? []].flat().map(piece => ({ reasoning_content: piece })),
    ...[text ?? []].flat().map(piece => ({ content: piece })),
    ...toolCalls.map(({ name, args = {}, id = nextCallId() }, index) => {
      const encoded = typeof args === 'string' ? args : JSON.stringify(args)
      return { tool_calls: [{ index, id, type: 'function', function: { name, arguments: encoded } }] }
    }),
  ]
}

async function send(response, reply, request, nextCallId) {
  if (reply.delayMs) await sleep(reply.delayMs, undefined, { ref: false })
  if (reply.status) {
    response.writeHead(reply.status, { 'content-type': 'application/json', ...reply.headers })
    response.end(JSON.stringify({ error: { message: reply.error ?? 'scripted failure' } }))
    return
  }
  response.writeHead(200, { 'content-type': 'text/event-stream', ...reply.headers })
  const chunk = (choice, rest) => {
    const head = { id: 'scripted', object: 'chat.completion.chunk', model: request.body.model }
    response.write(`data: ${JSON.stringify({ ...head, choices: [{ index: 0, ...choice }], ...rest })}\n\n`)
  }
  for (const delta of deltas(reply, nextCallId)) chunk({ delta })
  if (reply.hang) return
  const finish = reply.finishReason ?? (reply.toolCalls?.length ? 'tool_calls' : 'stop')
  const usage = { prompt_tokens: 10, completion_tokens: 5, ...reply.usage }
  chunk(
    { delta: {}, finish_reason: finish },
    { usage: { total_tokens: usage.prompt_tokens + usage.completion_tokens, ...usage } },
  )
  response.end('data: [DONE]\n\n')
}

/** Starts a model. docs/development.md lists the forms of a script and of a reply. */
export async function startModel(script = [], { summary = 'Scripted summary.' } = {}) {
  let next
  let callCount = 0
  const model = {
    url: '',
    requests: [],
    titles: [],
    compactions: [],
    /** Replaces what is left of the script. */
    script(replies) {
      const queue = typeof replies === 'function' ? undefined : [...replies]
      next = () => (queue ? queue.shift() : replies)
    },
    close() {
      server.close()
      server.closeAllConnections()
    },
  }
  const route = request => {
    if (isTitle(request)) return [model.titles, 'Scripted title']
    return isCompaction(request) ? [model.compactions, summary] : [model.requests, next()]
  }
  const server = createServer(async (incoming, response) => {
    // A request with no JSON body is not a completion request, or its client has gone.
    const body = await json(incoming).catch(() => undefined)
    if (!body) return response.writeHead(404).end()
    const request = new ModelRequest(incoming, body)
    response.on('close', () => (request.aborted = !response.writableEnded))
    const [log, step] = route(request)
    const index = log.push(request) - 1
    const reply = (typeof step === 'function' ? await step(request, index) : step) ?? 'done'
    await send(response, typeof reply === 'string' ? { text: reply } : reply, request, () => `call_${++callCount}`)
  })
  model.script(script)
  await once(server.listen(0, '127.0.0.1'), 'listening')
  model.url = `http://127.0.0.1:${server.address().port}/v1`
  return model
}
