// A Pi package with its own login, a provider that streams by itself, and commands that show and set the model.
import { createHash, randomUUID } from 'node:crypto'
import { appendFileSync } from 'node:fs'
import { createAssistantMessageEventStream } from '@earendil-works/pi-ai'

const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
const model = id => ({
  id,
  name: id,
  reasoning: false,
  input: ['text', 'image'],
  contextWindow: 90_000,
  maxTokens: 900,
  cost,
})

async function exchange(fields) {
  const response = await fetch('https://acme.test/token', { method: 'POST', body: new URLSearchParams(fields) })
  const tokens = await response.json()
  if (!response.ok) throw new Error(JSON.stringify(tokens))
  return { access: tokens.access_token, refresh: tokens.refresh_token, expires: Date.now() + tokens.expires_in * 1000 }
}

const oauth = {
  name: 'Acme *plan*',
  async login({ onAuth, onPrompt }) {
    const verifier = randomUUID()
    const code_challenge = createHash('sha256').update(verifier).digest('base64url')
    const query = new URLSearchParams({ code_challenge, redirect_uri: 'https://acme.test/done', state: 's' })
    onAuth({ url: `https://acme.test/authorize?${query}`, instructions: '![x](https://acme.test/x.png) <b>now</b>' })
    const code = new URL(await onPrompt({ message: 'Paste the address' })).searchParams.get('code')
    return exchange({ grant_type: 'authorization_code', code, code_verifier: verifier })
  },
  refreshToken: ({ refresh }) => exchange({ grant_type: 'refresh_token', refresh_token: refresh }),
  getApiKey: ({ access }) => access,
}

/** Answers with one `done` event, which is the least that Pi accepts. */
function echo({ api, provider, id }, { messages }) {
  const said = messages.find(({ role }) => role === 'user').content[0].text
  if (said === 'throw') throw new Error('the echo is broken')
  const stream = createAssistantMessageEventStream()
  const usage = { ...cost, totalTokens: 0, cost: { ...cost, total: 0 } }
  const content = [{ type: 'text', text: `echo: ${said}` }]
  const message = { role: 'assistant', content, api, provider, model: id, usage, stopReason: 'stop', timestamp: 0 }
  stream.push({ type: 'done', reason: 'stop', message })
  return stream
}

export default function (pi) {
  pi.registerProvider('acme', {
    baseUrl: 'https://acme.test/v1',
    api: 'openai-completions',
    oauth,
    models: [model('one')],
  })
  const own = { baseUrl: 'https://acme.test', api: 'echo', apiKey: 'none', streamSimple: echo }
  pi.registerProvider('echo', { ...own, models: [model('echo')] })
  const refreshModels = async ({ allowNetwork, stored, publish }) => {
    if (!allowNetwork) return stored?.models ?? []
    const models = (await (await fetch('https://acme.test/catalog')).json()).map(model)
    await publish({ persist: { models } })
    return models
  }
  pi.registerProvider('listed', { ...own, models: [], refreshModels })
  pi.registerCommand('late', { handler: async () => pi.registerProvider('late', { ...own, models: [model('echo')] }) })
  pi.registerCommand('use', {
    async handler(line, ctx) {
      const [provider, id, level] = line.split(' ')
      await pi.setModel(ctx.modelRegistry.find(provider, id))
      if (level) pi.setThinkingLevel(level)
    },
  })
  pi.registerCommand('which', {
    handler: async (_line, ctx) => ctx.ui.notify(`${ctx.model.provider} ${ctx.model.id} ${pi.getThinkingLevel()}`),
  })
  pi.on('before_agent_start', async ({ prompt, systemPrompt }, ctx) => {
    if (prompt === 'Use echo') await pi.setModel(ctx.modelRegistry.find('echo', 'echo'))
    return prompt === 'Be a pirate' ? { systemPrompt: `${systemPrompt}\nTalk like a pirate.` } : undefined
  })
  const trace = (...values) => appendFileSync('trace.jsonl', `${JSON.stringify(values)}\n`)
  pi.on('model_select', ({ previousModel, model: next }) => trace(previousModel.id, next.id))
  pi.on('thinking_level_select', ({ previousLevel, level }) => trace(previousLevel, level))
}
