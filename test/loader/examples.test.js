// Every example extension that ships with Pi, under real Pi and under DSH.
import assert from 'node:assert/strict'
import { existsSync, globSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { createWorld, piExample } from '../rig/index.js'
import { deep, without } from '../conformance/differences.js'

const GROUP_SIZE = 25

const examples = readdirSync(piExample('.')).filter(name => name !== 'README.md')

function sourceOf(name) {
  const path = piExample(name)
  const files = name.endsWith('.ts') ? [path] : globSync('*.ts', { cwd: path }).map(file => join(path, file))
  return files.map(file => readFileSync(file, 'utf8')).join('\n')
}

const hasDependencies = name =>
  existsSync(piExample(`${name}/package.json`)) &&
  /from "(?!node:|\.|@earendil-works\/pi-|typebox)/.test(sourceOf(name))

/** An example that may replace or turn off a tool, or that has dependencies, runs alone. The rest share a start. */
function batches() {
  const { alone, shared } = Object.groupBy(examples, name =>
    /setActiveTools|create\w+Tool|name: "read"/.test(sourceOf(name)) || hasDependencies(name) ? 'alone' : 'shared',
  )
  const groups = Object.groupBy(shared, (_name, index) => Math.floor(index / GROUP_SIZE))
  return [...alone.map(name => [name]), ...Object.values(groups)]
}

// With `strict`, no turn runs unless every extension has loaded.
const worldOf = (t, names) => createWorld(t, { packages: names.map(piExample), config: { strict: true } })

/** The tools in the first request of a run, by name, once the run is known to have finished its turn. */
function offered(host, { code, stdout, stderr, requests }) {
  assert.equal(code, 0, `${host}: ${stderr}`)
  if (host === 'DSH') assert.equal(stdout, 'done\n')
  // DSH's two arguments that ask for more rights are a listed difference of pi.registerTool.
  const own = parameters => deep(parameters, object => without(object, 'sandbox_permissions', 'justification'))
  return new Map(
    requests[0].tools.map(({ name, description, parameters }) => [name, { description, parameters: own(parameters) }]),
  )
}

/** The names of the tools that extensions added, replaced or took away. */
function changed(tools, bare) {
  const names = new Set([...tools.keys(), ...bare.keys()])
  return [...names].filter(name => JSON.stringify(tools.get(name)) !== JSON.stringify(bare.get(name)))
}

test("Pi's examples load, finish a turn and offer the tools that they offer under Pi", async t => {
  const empty = await worldOf(t, [])
  const barePi = offered('Pi', await empty.pi('hello'))
  const bareDsh = offered('DSH', await empty.dsh('hello'))
  const matched = []
  const tools = new Set()

  const compare = names =>
    t.test(names.join(', '), async batch => {
      const world = await worldOf(batch, names)
      const pi = await world.pi('hello')
      const dsh = await world.dsh('hello')
      if (names.length === 1 && pi.stderr.includes('Failed to load extension')) {
        // Its own npm dependencies are not installed. That DSH refuses it too shows that `strict` has teeth.
        assert.notEqual(dsh.code, 0)
        assert.ok(dsh.stderr.includes(names[0]), dsh.stderr)
        return
      }
      const [underPi, underDsh] = [offered('Pi', pi), offered('DSH', dsh)]
      for (const name of new Set([...changed(underPi, barePi), ...changed(underDsh, bareDsh)])) {
        assert.deepEqual({ [name]: underDsh.get(name) }, { [name]: underPi.get(name) })
        tools.add(name)
      }
      matched.push(...names)
    })

  await Promise.all(batches().map(compare))
  assert.equal(matched.length, 77)
  assert.ok(tools.has('hello'))
})
