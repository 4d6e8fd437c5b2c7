/** Routes DSH's loop calls to the loop of the session that they name. */
import type { PiHost } from '../host.ts'
import type { PiLoop } from './loop.ts'

export function serveLoops(host: PiHost): void {
  const loop = (id: string): PiLoop => {
    const found = host.loops.get(id)
    if (!found) throw new Error(`pi2dsh: the extension process no longer serves session ${id}`)
    return found
  }
  host.channel.serve({
    sync: (id, state) => loop(id).sync(state),
    advance: (id, input) => loop(id).advance(input),
    request: (id, key) => loop(id).request(key),
    feed: (id, chunks, restart) => loop(id).answer?.feed(chunks, restart),
    finish: async (id, chunks) => loop(id).answer?.finish(chunks),
    interrupt: id => loop(id).interrupt(),
    end: (id, failure) => loop(id).end(failure),
    refused: (id, keys) => loop(id).mirror.omit(keys),
    queued: (id, count) => void (loop(id).queued = count),
    judge: (id, call) => loop(id).calls.judge(call),
    run: (id, ticket, signal) => loop(id).calls.run(ticket, signal),
    settle: (id, ticket, result) => loop(id).calls.settle(ticket, result),
    inform: (id, ticket, result) => loop(id).calls.inform(ticket, result),
    async httpRequest(id, { headers, payload }) {
      const runner = loop(id).session.extensionRunner
      return {
        headers: await runner.emitBeforeProviderHeaders(headers),
        payload: await runner.emitBeforeProviderRequest(payload),
      }
    },
    async httpResponse(id, status, headers) {
      await loop(id).session.extensionRunner.emit({ type: 'after_provider_response', status, headers })
    },
    async httpEvent(id, data) {
      const { session, answer } = loop(id)
      if (answer) await session.agent.onProviderStreamEvent?.(data, answer.model)
    },
  })
}
