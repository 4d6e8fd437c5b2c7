// Preloaded into every process under test, so that a request which skips the proxy fails instead of leaving the machine.
import dns from 'node:dns'

const { lookup } = dns

dns.lookup = (host, ...rest) => {
  if (/^(localhost|127\.0\.0\.1|::1)$/.test(host)) return lookup(host, ...rest)
  process.nextTick(rest.at(-1), Object.assign(new Error(`${host} was not sent to the proxy`), { code: 'ENOTFOUND' }))
}
