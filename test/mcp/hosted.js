// A hosted server on loopback, with the official SDK's sessions and, under /private, its OAuth. It can be restarted.
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { calc, fromCorpus, sdk } from './calc.js'

function authorizationServer(hosted) {
  const [clients, codes] = [new Map(), new Map()]
  const issue = grant => {
    const token = `access-${randomUUID()}`
    hosted.grants.push(grant)
    hosted.tokens.add(token)
    return { access_token: token, token_type: 'bearer', expires_in: 3600, refresh_token: `refresh-${randomUUID()}` }
  }
  return {
    clientsStore: {
      getClient: id => clients.get(id),
      registerClient: client => (clients.set(client.client_id, client), client),
    },
    async authorize(_client, { redirectUri, state, codeChallenge }, response) {
      const code = `code-${randomUUID()}`
      codes.set(code, codeChallenge)
      response.redirect(`${redirectUri}?${new URLSearchParams({ code, state })}`)
    },
    challengeForAuthorizationCode: async (_client, code) => codes.get(code),
    exchangeAuthorizationCode: async () => issue('code'),
    exchangeRefreshToken: async () => issue('refresh'),
    async verifyAccessToken(token) {
      if (!hosted.tokens.has(token)) throw new (sdk('auth/errors').InvalidTokenError)('unknown token')
      return { token, clientId: 'any', scopes: [], expiresAt: Date.now() / 1000 + 3600 }
    },
  }
}

export async function startHosted(t) {
  const app = fromCorpus('express')()
  const http = createServer(app)
  const sessions = new Map()
  const hosted = {
    grants: [],
    tokens: new Set(),
    async stop() {
      sessions.clear()
      http.close().closeAllConnections()
      await once(http, 'close')
    },
    start: () => once(http.listen(hosted.port ?? 0, '127.0.0.1'), 'listening'),
  }
  await hosted.start()
  t.after(() => http.close().closeAllConnections())
  hosted.port = http.address().port
  hosted.url = `http://127.0.0.1:${hosted.port}`

  const provider = authorizationServer(hosted)
  const resourceServerUrl = new URL('/private', hosted.url)
  const { mcpAuthRouter, getOAuthProtectedResourceMetadataUrl } = sdk('auth/router')
  app.use(mcpAuthRouter({ provider, issuerUrl: new URL(hosted.url), resourceServerUrl }))
  const resourceMetadataUrl = getOAuthProtectedResourceMetadataUrl(resourceServerUrl)
  app.use('/private', sdk('auth/middleware/bearerAuth').requireBearerAuth({ verifier: provider, resourceMetadataUrl }))
  app.all(['/mcp', '/private'], async (request, response) => {
    const id = request.headers['mcp-session-id']
    if (id && !sessions.has(id)) return response.status(404).end()
    const transport =
      sessions.get(id) ??
      new (sdk('streamableHttp').StreamableHTTPServerTransport)({
        sessionIdGenerator: randomUUID,
        onsessioninitialized: made => sessions.set(made, transport),
      })
    if (!id) await calc(() => ({})).connect(transport)
    await transport.handleRequest(request, response)
  })
  return hosted
}

/** Approves a sign-in as a browser on another machine would, and gives the address on which that ends. */
export const approve = async link => (await fetch(link, { redirect: 'manual' })).headers.get('location')
