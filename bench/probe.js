// A DSH plugin that the benchmarks mount with and without ours. Its tools cost nothing, and report from inside DSH.
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'

export const name = 'bench-probe'
export const inject = ['tools']

function memory() {
  setFlagsFromString('--expose-gc')
  runInNewContext('gc')()
  return process.memoryUsage()
}

export function apply(ctx) {
  for (const [tool, read] of Object.entries({ clock: () => performance.now(), memory })) {
    ctx.tools.register({
      name: tool,
      description: `Reads DSH's ${tool}.`,
      parameters: { type: 'object', properties: { n: { type: 'number' } } },
      output: { schema: {}, render: (_args, value) => [{ type: 'text', text: JSON.stringify(value) }] },
      execute: async () => read(),
    })
  }
}
