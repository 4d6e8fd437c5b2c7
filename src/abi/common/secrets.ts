/** Takes secrets out of a text that is about to be logged or shown. Servers echo what they were sent. */

const SECRET_NAME = /token|secret|passw(or)?d|passphrase|credential|cookie|api_?key|(^|_)(key|pat|pass|auth)$/i

/** Such a variable says where a secret is, or how many tokens a model may use. */
const NOT_A_SECRET = /_(file|path|dir|tokens)$/i

const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/

const SECRET_FIELD =
  /(\b(?:\w*token|\w*secret|api_?key|authorization_code|device_code|code_verifier)\\?"\s*:\s*\\?")[^"\\]+/gi

/** Shorter values are flags and numbers, and hiding them would garble the text. */
const SHORTEST = { inEnvironment: 8, known: 6 }

/** Hides the `known` secrets, those in the environment, and JSON fields that are named like one. */
export function redact(text: string, known: readonly string[] = []): string {
  // Read on every call, because packages add keys to it.
  const inEnvironment = Object.entries(process.env).map(([name, value = '']) =>
    SECRET_NAME.test(name) && !NOT_A_SECRET.test(name) ? value.trim() : (URL_PASSWORD.exec(value)?.[1] ?? ''),
  )
  const secrets = [
    ...inEnvironment.filter(secret => secret.length >= SHORTEST.inEnvironment),
    ...known.filter(secret => secret.length >= SHORTEST.known),
  ].flatMap(secret => [secret, encodeURIComponent(secret.toWellFormed())])
  // The longest go first, so that no part of one is left standing.
  secrets.sort((a, b) => b.length - a.length)
  return secrets.reduce((rest, secret) => rest.replaceAll(secret, '***'), text).replace(SECRET_FIELD, '$1***')
}

/** The secrets in something that the user pasted: all of it, and its parts if it is a redirect URL or `code#state`. */
export function secretsIn(pasted: string): string[] {
  const code = new URLSearchParams(pasted.slice(pasted.indexOf('?') + 1)).get('code')
  return [pasted, ...pasted.split('#'), ...(code ? [code] : [])]
}
