// Pi's built-in providers with an account sign-in, and a model of each.

export const PLANS = [
  { provider: 'openai-codex', model: 'gpt-6-sol' },
  { provider: 'anthropic', model: 'claude-sonnet-5' },
  { provider: 'github-copilot', model: 'gpt-6-sol' },
  { provider: 'kimi-coding', model: 'kimi-for-coding' },
  { provider: 'openai', model: 'gpt-6-sol' },
  { provider: 'meta', model: 'muse-wonder-1.0' },
  { provider: 'xai', model: 'grok-4.7' },
  // Its key does not expire.
  { provider: 'openrouter', model: 'z-ai/glm-5v-turbo', refreshes: false },
  { provider: 'radius', model: 'mistral-large-4' },
]

export const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='

export const withImage = text => [
  { type: 'text', text },
  { type: 'image', mediaType: 'image/png', data: PIXEL },
]

/** Each API has its own place for a request's tools. */
export function toolIn({ body }, name) {
  const holders = [body, ...(body.input ?? []), body.context ?? {}, ...(body.context?.messages ?? [])]
  return holders
    .flatMap(holder => holder.tools ?? holder.toolsAdded ?? [])
    .find(tool => (tool.name ?? tool.function.name) === name)
}

/** A new session on a model. */
export async function chatOn(web, provider, model) {
  const session = await web.session()
  await web.until(async () => (await session.models()).groups.some(group => group.id === provider))
  await session.rpc('selectModel', { provider, model })
  return session
}
