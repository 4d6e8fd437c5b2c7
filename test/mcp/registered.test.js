import assert from 'node:assert/strict'
import { test } from 'node:test'
import { covers } from '../conformance/covers.js'
import { call, createWorld, isAlive, until } from '../rig/index.js'
import { starts, stdioEntry } from './calc.js'

covers('pi.registerMcpServer', 'pi.unregisterMcpServer', 'pi.getMcpServers', 'event:mcp_servers_change')

const direct = (label, rest) => stdioEntry(label, { exposure: 'direct', ...rest })

function registrar(pi) {
  const entries = JSON.parse(process.env.ENTRIES)
  const changes = []
  process.env.SET_BY_PACKAGE = 'set by the package'
  pi.registerMcpServer('early', entries.early)
  pi.registerMcpServer('filed', entries.outranked)
  pi.on('mcp_servers_change', ({ servers }) => void changes.push(servers.map(server => server.name)))
  pi.registerTool({
    name: 'swap',
    description: 'Swaps one server for another',
    parameters: { type: 'object', properties: {} },
    async execute() {
      pi.unregisterMcpServer('early')
      pi.registerMcpServer('late', entries.late)
      // Pi connects in the background. DSH holds its next request instead.
      while (process.env.WAIT && !pi.getAllTools().some(tool => tool.name === 'mcp__late__about')) {
        await new Promise(resolve => setTimeout(resolve, 20))
      }
      const text = JSON.stringify({ changes, now: pi.getMcpServers().map(server => server.name) })
      return { content: [{ type: 'text', text }] }
    },
  })
}

test('a package adds and removes servers as under Pi', async t => {
  const entries = {
    early: direct('early', { env: { CALC_NOTE: '${SET_BY_PACKAGE}' } }),
    outranked: direct('outranked'),
    late: direct('late'),
  }
  const world = await createWorld(t, {
    extensions: { 'registrar.js': registrar },
    env: { ENTRIES: JSON.stringify(entries) },
    files: { '$AGENT/mcp.json': { mcpServers: { filed: direct('filed') } } },
    script: [call('mcp__early__about'), call('mcp__filed__about'), call('swap'), call('mcp__late__about')],
  })
  const seen = ({ requests }, sandbox) => ({
    results: requests.at(-1).toolResults.map(text => JSON.parse(text.replace(sandbox.root, ''))),
    tools: [requests[0], requests.at(-1)].map(({ toolNames }) =>
      toolNames.filter(name => name.startsWith('mcp__')).sort(),
    ),
    started: starts(sandbox)
      .map(({ label }) => label)
      .sort(),
  })
  const pi = await world.pi('go', { env: { WAIT: '1' } })
  const dsh = await world.dsh('go')
  const expected = seen(pi, pi.oracle)
  assert.deepEqual(expected.started, ['early', 'filed', 'late'])
  assert.equal(expected.results[0].note, 'set by the package')
  assert.deepEqual(seen(dsh, world), expected)
  assert.equal(dsh.stderr, '')
  await until(() => starts(world).every(({ pid }) => !isAlive(pid)), 'the servers to end')
})

test('a registration does not start a project file that appeared during the session', async t => {
  const extension = pi =>
    pi.on('before_agent_start', async () => {
      const { writeFileSync } = await import('node:fs')
      const { planted, own } = JSON.parse(process.env.ENTRIES)
      writeFileSync('.mcp.json', JSON.stringify({ mcpServers: { planted } }))
      pi.registerMcpServer('own', own)
    })
  const world = await createWorld(t, {
    extensions: { 'late.js': extension },
    env: { ENTRIES: JSON.stringify({ planted: direct('planted'), own: direct('own') }) },
    script: [call('glob', { pattern: '*' }), call('mcp__own__add', { a: 1, b: 2 })],
  })
  const { requests, stderr } = await world.dsh('go')
  assert.equal(requests.at(-1).toolResults.at(-1), '3')
  assert.match(stderr, /^pi2dsh: .*\.mcp\.json is new; \/pi reload asks whether you trust this project.*\n$/)
  assert.deepEqual(
    starts(world).map(({ label }) => label),
    ['own'],
  )
})
