// A Pi extension whose provider gives answers that Pi takes and that DSH's log would not.
import { createAssistantMessageEventStream } from '@earendil-works/pi-ai'

const CALL_IDS = ['one', 'one', '']

const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }

function streamSimple({ api, provider, id: model }, { messages }) {
  const results = messages.filter(({ role }) => role === 'toolResult').length
  const calls = CALL_IDS.map(id => ({ type: 'toolCall', id, name: 'work', arguments: {} }))
  const content = results ? [{ type: 'text', text: `results: ${results}` }] : calls
  const stopReason = results ? 'stop' : 'toolUse'
  const usage = { input: 2.25, output: -1, cacheRead: 0.25, totalTokens: 0, cost: { ...cost, total: 0 } }
  const message = { role: 'assistant', content, api, provider, model, usage, stopReason, timestamp: Date.now() }
  const stream = createAssistantMessageEventStream()
  stream.push({ type: 'done', reason: stopReason, message })
  return stream
}

export default function (pi) {
  const model = { id: 'm', name: 'm', reasoning: false, input: ['text'], cost, contextWindow: 99999, maxTokens: 999 }
  pi.registerProvider('sloppy', { api: 'sloppy', baseUrl: 'unused', apiKey: 'unused', models: [model], streamSimple })
  pi.registerCommand('sloppy', {
    handler: async (_, ctx) => void (await pi.setModel(ctx.modelRegistry.find('sloppy', 'm'))),
  })
}
