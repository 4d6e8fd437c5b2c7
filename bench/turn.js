// The wall time of one headless turn, from the start of the process to its end.
import assert from 'node:assert/strict'
import { fileURLToPath } from 'node:url'
import { checked, column, median, paired, spread, withWorlds } from './worlds.js'

async function wallTime(run) {
  const start = performance.now()
  checked(await run())
  return performance.now() - start
}

/** A turn of DSH alone, while another process imports Pi from a warm cache. */
async function besidePi(world) {
  const env = { NODE_COMPILE_CACHE: world.path('$ROOT/compiled') }
  const importing = world.start([fileURLToPath(new URL('import-pi.js', import.meta.url))], { env })
  const [result, imported] = await Promise.all([world.dsh('hello'), importing.result()])
  assert.equal(imported.code, 0, imported.stderr)
  return result
}

export const turn = packages => runs =>
  withWorlds({ packages }, async (bare, plugin) => {
    const timed = run => () => wallTime(run)
    const dsh = [bare, plugin].map(world => timed(() => world.dsh('hello', { timeoutMs: 300_000 })))
    const pi = packages.length > 0 ? [bare, plugin].map(world => timed(() => world.pi('hello'))) : []
    const floor = packages.length === 1 ? [timed(() => besidePi(bare))] : []
    const rows = await paired(runs, [...dsh, ...pi, ...floor])
    const [without, withPlugin, piAlone, piWith] = [0, 1, 2, 3].map(index => median(column(rows, index)).toFixed(0))
    const ratios = rows.map(([base, ours]) => ours / base)
    const underPi = pi.length > 0 ? `; Pi ${piAlone} ms, with the packages ${piWith} ms` : ''
    const floors = rows.map(row => row.at(-1) / row[0])
    const beside = floor.length > 0 ? `; DSH beside a bare import of Pi ${spread(floors, 2, 'x')}` : ''
    return {
      value: median(ratios),
      text: spread(ratios, 2, 'x'),
      detail: `DSH ${without} ms, with the plugin ${withPlugin} ms${underPi}${beside}`,
    }
  })
