// A DSH plugin that the benchmarks mount with and without ours. Its tools cost nothing, and report from inside DSH.
import { setTimeout as sleep } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

export const name = 'bench-probe'
export const inject = ['tools']

/** V8 frees pages on another thread. */
const RELEASE_MS = 300

/**
 * `busyRss` still holds V8's young generation: tens of MB of empty pages, which V8 resizes as it sees fit. The second
 * collection gives those back, as V8 does by itself in a process that has been idle for a while.
 */
async function memory() {
  setFlagsFromString('--expose-gc')
  const gc = runInNewContext('gc')
  gc()
  const busyRss = process.memoryUsage.rss()
  gc({ type: 'major', execution: 'sync', flavor: 'last-resort' })
  await sleep(RELEASE_MS)
  return { ...process.memoryUsage(), busyRss }
}

export function apply(ctx) {
  const idle = Array.from({ length: Number(process.env.BENCH_TOOLS ?? 0) }, (_, n) => [`tool_${n}`, () => n])
  for (const [tool, read] of [...Object.entries({ clock: () => performance.now(), memory }), ...idle]) {
    ctx.tools.register({
      name: tool,
      description: `Reads DSH's ${tool}.`,
      parameters: { type: 'object', properties: { n: { type: 'number' } } },
      output: { schema: {}, render: (_args, value) => [{ type: 'text', text: JSON.stringify(value) }] },
      execute: async () => read(),
    })
  }
}
