/** Keeps the secrets in the environment out of logs and errors. */
import { mask } from '../convert/redact.ts'

const SECRET_NAME = /token|secret|passw(or)?d|passphrase|credential|cookie|api_?key|(^|_)(key|pat|pass|auth)$/i

/** Such a variable says where a secret is, or how many tokens a model may use. */
const NOT_A_SECRET = /_(file|path|dir|tokens)$/i

const URL_PASSWORD = /:\/\/[^\s/:@]*:([^\s/@]+)@/

/** Shorter values are flags and numbers, and masking them would garble the text. */
const SHORTEST_SECRET = 8

/** Reads the environment on every call, because packages add keys to it. */
export function maskSecrets(text: string): string {
  const secrets = Object.entries(process.env).map(([name, value = '']) =>
    SECRET_NAME.test(name) && !NOT_A_SECRET.test(name) ? value.trim() : (URL_PASSWORD.exec(value)?.[1] ?? ''),
  )
  return mask(text, secrets, '***', SHORTEST_SECRET)
}
