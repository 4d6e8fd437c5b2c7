import assert from 'node:assert/strict'
import { once } from 'node:events'
import { test } from 'node:test'
import { call, createWorld } from '../rig/index.js'

const SOURCE = version => `interface Unused {
  line: number
}
export default function (pi) {
  pi.registerCommand('${version}', { description: 'Marks the version', handler() {} })
  pi.registerTool({ name: 'fails', description: 'Throws', parameters: { type: 'object', properties: {} }, execute() {
    throw new Error('no luck')
  } })
}
`

test('an author gets stacks, reloads and a debugger', async t => {
  const world = await createWorld(t, {
    files: { '$ROOT/plain.ts': SOURCE('first'), '$ROOT/watched/index.ts': 'export default () => {}' },
    packages: ['$ROOT/plain.ts', { source: '$ROOT/watched', watch: true }],
    script: [call('fails')],
  })
  const web = await world.web()
  const session = await web.session()
  const has = async name => (await session.commands()).some(command => command.name === name)

  assert.equal((await session.prompt('go')).requests[1].toolResults[0].includes('plain.ts'), false)
  assert.match((await session.command('/pi logs plain')).text, /no luck\n.*plain\.ts:7:/)

  world.write('$ROOT/plain.ts', SOURCE('second'))
  assert.match((await session.command('/reload')).text, /^Reloaded/)
  assert.ok(await has('second'))

  world.write('$ROOT/watched/index.ts', pi => pi.registerCommand('saved', { description: 'New', handler() {} }))
  await web.until(() => has('saved'))

  const [, pid, url] = /process (\d+) at (ws:\S+)/.exec((await session.command('/pi debug 0')).text)
  assert.match(url, /^ws:\/\/127\.0\.0\.1:/)
  const socket = new WebSocket(url)
  await once(socket, 'open')
  socket.send(JSON.stringify({ id: 1, method: 'Runtime.evaluate', params: { expression: 'process.pid' } }))
  const [{ data }] = await once(socket, 'message')
  socket.close()
  assert.equal(JSON.parse(data).result.result.value, Number(pid))
})
