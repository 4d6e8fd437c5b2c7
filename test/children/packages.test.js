import assert from 'node:assert/strict'
import { join } from 'node:path'
import { test } from 'node:test'
import { call, createWorld, piExample, repo } from '../rig/index.js'
import { byTask, requestsFor } from './script.js'

const corpus = name => join(repo, 'test/hosts/corpus/node_modules', name)
const destroy = call('bash', { command: 'rm -rf keep', description: 'test' })

async function run(t, name, script) {
  const world = await createWorld(t, {
    packages: [corpus(name), piExample('permission-gate.ts'), piExample('hello.ts')],
    files: { 'keep/a': 'a' },
    script: byTask(script),
  })
  const { code, stderr, requests } = await world.dsh('delegate it', { env: { TMPDIR: world.root } })
  assert.deepEqual([code, stderr], [0, ''])
  assert.ok(world.exists('keep/a'))
  return task => requestsFor(requests, task).at(-1).toolResults
}

test('permission-gate guards a child of @tintinweb/pi-subagents, which has the tools of other packages', async t => {
  const agent = { prompt: 'tidy up', description: 'tidy', subagent_type: 'general-purpose', run_in_background: false }
  const resultsOf = await run(t, '@tintinweb/pi-subagents', {
    'delegate it': [call('Agent', agent), 'done'],
    'tidy up': [destroy, call('hello', { name: 'Ada' }), 'could not'],
  })
  assert.match(resultsOf('tidy up')[0], /Dangerous command blocked/)
  assert.equal(resultsOf('tidy up')[1], 'Hello, Ada!')
  assert.match(resultsOf('delegate it')[0], /2 tool uses.*could not/s)
})

test("permission-gate guards a foreground run of pi-subagents, and a background run has the session's model", async t => {
  const subagent = (task, async) => call('subagent', { agent: 'delegate', task, async })
  const resultsOf = await run(t, 'pi-subagents', {
    'delegate it': [subagent('tidy up', false), subagent('look around', true), call('bg_wait', {}), 'done'],
    'tidy up': [destroy, 'could not'],
    'look around': [call('bash', { command: 'ls keep' }), 'found a'],
  })
  assert.match(resultsOf('tidy up')[0], /Dangerous command blocked/)
  assert.match(resultsOf('delegate it')[0], /could not/)
  assert.match(resultsOf('delegate it')[2], /1 complete/)
  assert.deepEqual(resultsOf('look around'), ['a\n'])
})
