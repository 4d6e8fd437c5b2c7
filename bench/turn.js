// The wall time of one headless turn, from the start of the process to its end.
import { checked, column, median, paired, spread, withWorlds } from './worlds.js'

async function wallTime(run) {
  const start = performance.now()
  checked(await run())
  return performance.now() - start
}

export const turn = packages => runs =>
  withWorlds({ packages }, async (bare, plugin) => {
    const timed = run => () => wallTime(run)
    // The plugin turns on Node's compile cache for all of DSH, which hides a part of its own cost.
    const sameCache = { NODE_COMPILE_CACHE: bare.path('$ROOT/compile-cache') }
    const dsh = [[bare], [plugin], [bare, sameCache]].map(([world, env]) =>
      timed(() => world.dsh('hello', { env, timeoutMs: 300_000 })),
    )
    const pi = packages.length > 0 ? [bare, plugin].map(world => timed(() => world.pi('hello'))) : []
    const rows = await paired(runs, [...dsh, ...pi])
    const [without, withPlugin, cached, piAlone, piWith] = rows[0].map((_, index) =>
      median(column(rows, index)).toFixed(0),
    )
    const ratios = rows.map(([base, ours]) => ours / base)
    const overCached = median(rows.map(([, ours, base]) => ours / base)).toFixed(2)
    const underPi = pi.length > 0 ? `; Pi ${piAlone} ms, with the packages ${piWith} ms` : ''
    return {
      value: median(ratios),
      text: spread(ratios, 2, 'x'),
      detail: `DSH ${without} ms, with the plugin ${withPlugin} ms; ${overCached}x over DSH with the same cache, ${cached} ms${underPi}`,
    }
  })
