// DSH's single executable is not Node, so the plugin has to find one.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call, createWorld, piExample } from '../rig/index.js'

test('a package runs, and a healthy start prints nothing', async t => {
  const world = await createWorld(t, { host: 'single-file', packages: [piExample('hello.ts')] })
  for (const start of ['first', 'with the head start']) {
    const { code, stderr, requests } = await world.dsh('greet', { script: [call('hello', { name: 'Ada' }), 'done'] })
    assert.deepEqual([code, stderr, requests[1].toolResults], [0, '', ['Hello, Ada!']], start)
  }
})
