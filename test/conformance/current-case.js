// Gives each session of a long-running host the case that the test wrote last. DSH loads packages ahead of a session,
// so the case is read when the session starts.
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { runInThisContext } from 'node:vm'
import { record } from './recorder.js'

export default function (pi) {
  pi.on('session_start', async (_event, ctx) => {
    const { events, source } = JSON.parse(readFileSync(join(ctx.cwd, '../case.json'), 'utf8'))
    record(pi, events)
    const gates = join(ctx.cwd, '../gates')
    globalThis.gate = async name => {
      globalThis.note('at gate', name)
      while (!existsSync(join(gates, name))) await sleep(10)
    }
    await runInThisContext(`(${source})`)(pi)
  })
}
