/** Bounds what one package can add to a session, and so to DSH's memory and disk, between two model requests. */
import type { Pi } from '../../../vendor/types.ts'
import { Allowance } from '../../common/quota.ts'
import type { PiHost } from '../host.ts'

const KINDS = {
  messages: { members: ['sendMessage', 'sendUserMessage', 'setSessionName'], count: 1000 },
  entries: { members: ['appendEntry', 'setLabel'], count: 100_000 },
}

const MEGABYTES = 64

/** By kind and package. */
const allowances = new Map<string, Allowance>()

export function renewRations(host: PiHost): void {
  host.beforeStart.push(session => {
    allowances.clear()
    session.pi.subscribe(event => void (event.type === 'turn_start' && allowances.clear()))
  })
}

/** Makes the members of `api` that add to the session throw once the package has used up its share. */
export function ration(name: string, api: Pi.ExtensionAPI): void {
  const methods = api as unknown as Record<string, (...args: unknown[]) => unknown>
  for (const [kind, { members, count }] of Object.entries(KINDS)) {
    const key = `${kind} ${name}`
    for (const member of members) {
      const original = methods[member]!
      methods[member] = (...args) => {
        const allowance = allowances.get(key) ?? new Allowance(count, MEGABYTES)
        allowances.set(key, allowance)
        if (allowance.spend(JSON.stringify(args).length)) return original(...args)
        const message = `pi.${member} was refused: the limit is ${allowance.describe(kind)} between two model requests`
        throw new RangeError(message)
      }
    }
  }
}
