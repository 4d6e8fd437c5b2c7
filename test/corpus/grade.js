// Runs packages under real Pi and under DSH, and says how far they agree.
import assert from 'node:assert/strict'
import { withHost } from './hosts.js'
import { startServices } from './services.js'

const KINDS = ['tools', 'commands', 'skills']

/** What a user and the model are offered. */
async function surfaceOf(host) {
  const { requests } = await host.prompt('Hello.')
  return { tools: requests[0]?.tools ?? [], ...(await host.commandsAndSkills()) }
}

const baselines = {}

/** Leaves out what the host and the plugin offer with no package. A tool that replaces one of those counts. */
async function ownSurface(kind, surface) {
  const baseline = await (baselines[kind] ??= withHost(kind, { extensions: { 'empty.js': () => {} } }, surfaceOf))
  const isOwn = (group, { name, description }) =>
    !baseline[group].some(other => other.name === name && other.description === description)
  const names = group => surface[group].filter(item => isOwn(group, item)).map(item => item.name)
  return Object.fromEntries(KINDS.map(group => [group, names(group).toSorted()]))
}

const settled = promise =>
  promise.then(
    value => ({ value }),
    error => ({ error: error.message }),
  )

async function observe(kind, packages) {
  const services = await startServices()
  const context = { url: services.url, together: packages.length > 1 }
  const setups = packages.map(({ scenario }) => scenario?.setup?.(context) ?? {})
  const merged = key => Object.assign({}, ...setups.map(setup => setup[key]))
  const [files, env, flags, extensions] = ['files', 'env', 'flags', 'extensions'].map(merged)
  const options = { packages: packages.map(({ folder }) => folder), files, env, extensions, config: { flags } }
  try {
    const { surface, ...rest } = await withHost(kind, options, async host => {
      const seen = { surface: await surfaceOf(host), outcomes: [] }
      const scenarios = packages.map(({ scenario }, index) => ({ ...scenario, index, own: { ...context } }))
      const long = scenarios.filter(({ afterRestart }) => afterRestart)
      for (const { run, index, own } of long) seen.outcomes[index] = await settled(run(host, own))
      if (long.length > 0) await host.restart()
      for (const { afterRestart, index, own } of long.filter(each => !seen.outcomes[each.index].error))
        seen.outcomes[index] = await settled(afterRestart(host, own).then(value => [seen.outcomes[index].value, value]))
      for (const { run, afterRestart, index, own } of scenarios)
        if (run && !afterRestart) seen.outcomes[index] = await settled(run(host, own))
      return { ...seen, problems: host.problems() }
    })
    return { ...rest, surface: await ownSurface(kind, surface) }
  } finally {
    services.close()
  }
}

/** DSH allows fewer characters in the name of a command or a skill. One that it has itself gets a prefix. */
const comparable = name => name.toLowerCase().replaceAll(/[^a-z\d]/g, '')

function missingUnderDsh(pi, dsh) {
  const missing = KINDS.flatMap(group =>
    pi[group].filter(
      name => !dsh[group].some(other => [name, `pi-${name}`].map(comparable).includes(comparable(other))),
    ),
  )
  return missing.length > 0 ? `missing under DSH: ${missing.join(', ')}` : undefined
}

function difference(pi, dsh) {
  try {
    assert.deepEqual(dsh, pi)
    return undefined
  } catch (error) {
    return `DSH (+) differs from Pi (-): ${error.message}`
  }
}

/**
 * Runs `packages`, each `{ folder, scenario? }`, in one session of each host. Resolves to `{ surface, problems, grades }`,
 * with one `{ grade, reason? }` per package. Without a result from Pi there is nothing to compare, so it is "not run".
 */
export async function grade(packages) {
  const all = (result, reason) => ({ problems: [], grades: packages.map(() => ({ grade: result, reason })) })
  const pi = await settled(observe('pi', packages))
  if (pi.error) return all('not run', `under Pi: ${pi.error}`)
  const dsh = await settled(observe('dsh', packages))
  if (dsh.error) return all('fails', dsh.error)
  const missing = missingUnderDsh(pi.value.surface, dsh.value.surface)
  const grades = packages.map(({ scenario }, index) => {
    const [expected, actual] = [pi, dsh].map(({ value }) => value.outcomes[index])
    if (expected?.error) return { grade: 'not run', reason: `under Pi: ${expected.error}` }
    const reason = actual?.error ?? difference(expected, actual) ?? missing
    return reason ? { grade: 'fails', reason } : { grade: scenario?.feature ? 'feature verified' : 'loads' }
  })
  return { surface: dsh.value.surface, problems: dsh.value.problems, grades }
}

/** Grades `packages` with as many in one session as can share it. Resolves to one grade for each. */
export async function gradeTogether(packages) {
  const grades = new Map()
  for (const group of Map.groupBy(packages, ({ scenario }) => scenario.session).values())
    (await grade(group)).grades.forEach((result, index) => grades.set(group[index], result))
  return packages.map(each => grades.get(each))
}
