// A stdio server that changes its tools while it is asked for its prompts, and gives those only afterwards.
import { setTimeout as sleep } from 'node:timers/promises'
import { fromCorpus, sdk } from './calc.js'

const { GetPromptRequestSchema, ListPromptsRequestSchema, ListToolsRequestSchema } = fromCorpus(
  '@modelcontextprotocol/sdk/types.js',
)

const capabilities = { tools: { listChanged: true }, prompts: {} }
const { server } = new (sdk('mcp').McpServer)({ name: 'restless', version: '1.0.0' }, { capabilities })
let toolsListed

server.setRequestHandler(ListToolsRequestSchema, () => (toolsListed?.resolve(), { tools: [] }))
server.setRequestHandler(ListPromptsRequestSchema, async () => {
  toolsListed = Promise.withResolvers()
  await server.sendToolListChanged()
  await toolsListed.promise
  await sleep(500)
  return { prompts: [{ name: 'greet' }] }
})
server.setRequestHandler(GetPromptRequestSchema, () => ({
  messages: [{ role: 'user', content: { type: 'text', text: 'Say hello.' } }],
}))
await server.connect(new (sdk('stdio').StdioServerTransport)())
