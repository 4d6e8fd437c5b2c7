/** The adapter for the page that has loaded. A later DSH gets the newest one. */
import { dsh010 } from './dsh-0.1.0.ts'
import { dsh015 } from './dsh-0.1.5.ts'
import { dsh02 } from './dsh-0.2.ts'
import type { Host, Port } from './port.ts'

const COMMON_SERVICES = ['connection', 'sessions', 'slots']

function adapterFor(host: Host): Port {
  if (host.get('conversationEvents')) return dsh010
  // From 0.2 on, the list of sessions no longer chooses the one on screen.
  return (host.get('sessions') as { open?: unknown } | undefined)?.open ? dsh015 : dsh02
}

/** Call it once DSH's own plugins have started. Throws if the page lacks a service, and names it. */
export function probe(host: Host): { dsh: Port; services: string[] } {
  const dsh = adapterFor(host)
  const services = [...COMMON_SERVICES, ...dsh.services]
  const missing = services.filter(name => !host.get(name))
  if (missing.length > 0) throw new Error(`this DSH's page has no service ${missing.join(', ')}`)
  return { dsh, services }
}
