import assert from 'node:assert/strict'
import { createHash } from 'node:crypto'
import { appendFileSync, readdirSync, statSync } from 'node:fs'
import { test } from 'node:test'
import { createWorld } from '../rig/index.js'

function images(pi) {
  const partsOf = ctx =>
    ctx.sessionManager
      .getBranch()
      .flatMap(entry => entry.content ?? [])
      .filter(part => part.type === 'image')
  pi.registerCommand('attach', {
    handler: async data =>
      pi.sendMessage({ customType: 'shot', content: [{ type: 'image', mimeType: 'image/png', data }], display: false }),
  })
  pi.registerCommand('images', {
    async handler(_args, ctx) {
      // As Pi does for the `context` handlers.
      const parts = structuredClone(partsOf(ctx))
      const { createHash } = await import('node:crypto')
      const hashes = [parts[0], parts.at(-1)].map(({ data }) => createHash('sha256').update(data).digest('hex'))
      const notes = ctx.sessionManager.getEntries().filter(entry => entry.customType === 'note')
      const { heapUsed, external } = process.memoryUsage()
      ctx.ui.notify(
        JSON.stringify({
          count: parts.length,
          hashes,
          notes: notes.map(({ data }) => data),
          bytes: heapUsed + external,
        }),
      )
    },
  })
}

const PIXEL = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg=='
const hashOf = text => createHash('sha256').update(text).digest('hex')

test('images are kept beside the side file, once each', async t => {
  const world = await createWorld(t, { extensions: { 'images.js': images } })
  const web = await world.web()
  const session = await web.session()
  const file = world.path(`$DSH_HOME/pi2dsh/sessions/${session.id}.jsonl`)
  const stored = () => readdirSync(world.path('$DSH_HOME/pi2dsh/sessions/images'))
  const seen = async () => JSON.parse((await web.until(() => session.command('/images'))).text)

  await t.test('a package gets them back whole', async () => {
    await session.prompt('hello')
    for (let round = 0; round < 2; round++) await session.command(`/attach ${PIXEL}`)
    assert.deepEqual([world.read(file).includes(PIXEL), stored().length], [false, 1])
    await session.command('/pi reload')
    const { count, hashes } = await seen()
    assert.deepEqual([count, hashes], [2, [hashOf(PIXEL), hashOf(PIXEL)]])
  })

  await t.test('a file that holds them itself opens, although it is longer than any string', async () => {
    await web.stop()
    const data = Buffer.alloc(2 ** 20, 'an image').toString('base64')
    let parentId = world.readLines(file).at(-1).id
    const append = (id, entry) => {
      appendFileSync(file, `${JSON.stringify({ id, parentId, timestamp: new Date().toISOString(), ...entry })}\n`)
      parentId = id
    }
    const content = [{ type: 'image', mimeType: 'image/png', data }]
    for (let index = 0; index < 390; index++)
      append(`image${index}`, { type: 'custom_message', customType: 'shot', content })
    append('note', { type: 'custom', customType: 'note', data: 'line\u2028break' })
    assert.ok(statSync(file).size > 2 ** 29)
    await web.start()
    const { count, hashes, notes, bytes } = await seen()
    assert.deepEqual([count, hashes, notes], [392, [hashOf(PIXEL), hashOf(data)], ['line\u2028break']])
    assert.deepEqual([stored().length, statSync(file).size < 2 ** 20, bytes < 2 ** 28], [2, true, true])
    assert.equal(web.stderr, '')
  })
})
