// Preloaded into every Node process of a world, so that a request for a real service fails instead of leaving the machine.
import { Socket } from 'node:net'

const { connect } = Socket.prototype

Socket.prototype.connect = function (...args) {
  const [first, second] = args.flat()
  const host = typeof first === 'object' ? !first.path && first.host : typeof second === 'string' && second
  if (!host || /^(localhost|127(\.\d+){3}|::1)$/.test(host)) return connect.apply(this, args)
  process.nextTick(() => this.destroy(new Error(`the tests run on loopback, so ${host} is out of reach`)))
  return this
}
