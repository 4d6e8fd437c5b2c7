/** Takes secrets out of an error text. Providers echo what they were sent, and Pi quotes their replies. */

/** Anything shorter is no credential, and hiding it would only damage the message. */
const SHORTEST_SECRET = 6

const SECRET_FIELD =
  /(\b(?:\w*token|\w*secret|api_?key|authorization_code|device_code|code_verifier)\\?"\s*:\s*\\?")[^"\\]+/gi

const HIDDEN = '[hidden]'

/** The secrets in something that the user pasted: all of it, and its parts if it is a redirect URL or `code#state`. */
export function secretsIn(pasted: string): string[] {
  const code = new URLSearchParams(pasted.slice(pasted.indexOf('?') + 1)).get('code')
  return [pasted, ...pasted.split('#'), ...(code ? [code] : [])]
}

/** Puts `mark` in the place of each secret. The longest go first, so that no part of one is left standing. */
export function mask(text: string, secrets: readonly string[], mark: string, shortest = SHORTEST_SECRET): string {
  return secrets
    .filter(secret => secret.length >= shortest)
    .sort((a, b) => b.length - a.length)
    .reduce((rest, secret) => rest.replaceAll(secret, mark), text)
}

export function redact(text: string, secrets: readonly string[]): string {
  const forms = secrets
    .filter(secret => secret.length >= SHORTEST_SECRET)
    .flatMap(secret => [secret, encodeURIComponent(secret.toWellFormed())])
  return mask(text, forms, HIDDEN).replace(SECRET_FIELD, `$1${HIDDEN}`)
}
