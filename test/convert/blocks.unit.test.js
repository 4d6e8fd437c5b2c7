import assert from 'node:assert/strict'
import { test } from 'node:test'
import { withForeignBlocks } from '../../src/abi/convert/messages.ts'

const text = value => ({ type: 'text', text: value })
const image = (attachmentId, name) => ({ type: 'image', attachment: { attachmentId, ...(name && { name }) } })

test('blocks that Pi has no type for keep their side of the changed content', () => {
  const [file, added, removed, unknown] = ['file', 'tool-addition', 'tool-removal', 'hologram'].map(type => ({ type }))
  const original = [file, added, text('before'), removed, image('dropped'), unknown]
  assert.deepEqual(withForeignBlocks([text('after')], original), [file, added, text('after'), removed, unknown])
  assert.deepEqual(withForeignBlocks([text('after')], [file]), [text('after'), file])
  assert.deepEqual(withForeignBlocks([], original), [file, added, removed, unknown])
})

test('an image keeps its name, and an offloaded one stays offloaded', () => {
  const [named, offloaded] = [image('a', 'cat.png'), { ...image('b'), offloaded: true }]
  const original = [text('before'), named, offloaded]
  assert.deepEqual(withForeignBlocks([image('b'), image('a'), image('c')], original), [offloaded, named, image('c')])
  assert.deepEqual(withForeignBlocks([text('after')], original), [text('after'), offloaded])
})
