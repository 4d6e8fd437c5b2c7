import assert from 'node:assert/strict'
import { availableParallelism } from 'node:os'
import { test } from 'node:test'
import { createWorld } from '../rig/index.js'

const counting = async pi => {
  const { appendFileSync } = await import('node:fs')
  appendFileSync('order.jsonl', '"loaded"\n')
  pi.on('agent_end', () => appendFileSync('order.jsonl', '"answered"\n'))
}

test('starts take their turn, so the first of many sessions is answered before the last has loaded', async t => {
  const world = await createWorld(t, { extensions: { 'counting.js': counting } })
  const web = await world.web()
  const first = await web.session()
  await first.prompt('hello')
  world.write('order.jsonl', '')
  const count = availableParallelism() * 2 + 1
  const turns = await Promise.all(Array.from({ length: count }, async () => (await web.session()).prompt('hello')))
  assert.deepEqual(
    turns.map(({ text }) => text),
    Array(count).fill('done'),
  )
  const order = world.readLines('order.jsonl')
  assert.ok(order.indexOf('answered') < count - 1, order.join())
})
