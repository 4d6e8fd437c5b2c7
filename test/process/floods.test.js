// What a package prints goes to its log, and no flood fills DSH's memory or disk.
import assert from 'node:assert/strict'
import { readdirSync, statSync } from 'node:fs'
import { test } from 'node:test'
import { call, createWorld } from '../rig/index.js'

const SECRET = 'sk-0123456789-secret'
const PASSWORD = 'hunter2hunter2'
const env = { ACME_API_KEY: SECRET, ACME_DATABASE: `postgres://me:${PASSWORD}@localhost/db` }

const talker = `
import { execFileSync } from 'node:child_process'
console.log('at load')
export default pi => {
  pi.on('agent_end', async () => {
    await new Promise(resolve => setTimeout(() => resolve(console.error('from a \\x1b[31mtimer\\x1b[0m'))))
    await new Promise(resolve => process.stdout.write(Buffer.from('as bytes\\n'), resolve))
    console.log(process.env.ACME_API_KEY, process.env.ACME_DATABASE)
    execFileSync('sh', ['-c', 'echo from a child $ACME_API_KEY'], { stdio: 'inherit' })
  })
}`

test('in headless, stdout is the answer alone, and what ten packages print is in their logs', async t => {
  const others = Array.from({ length: 9 }, (_, index) => [`p${index}.js`, `export default () => console.log(${index})`])
  const world = await createWorld(t, { extensions: { 'talker.js': talker, ...Object.fromEntries(others) }, env })
  const { code, stdout, stderr } = await world.dsh('hello', { script: ['the answer'] })
  assert.deepEqual({ code, stdout, stderr }, { code: 0, stdout: 'the answer\n', stderr: '' })

  const log = name => world.read(`$DSH_HOME/pi2dsh/logs/${name}.log`).replace(/^\S+Z /gm, '')
  assert.equal(log('talker'), 'at load\nfrom a timer\nas bytes\n*** postgres://me:***@localhost/db\n')
  assert.equal(log('p3'), '3\n')
  assert.equal(log('pi2dsh'), 'from a child ***\n')

  const shown = await world.dsh('/pi logs  Talker ')
  assert.match(shown.stdout, /^talker \(.*talker\.log\)\n {2}\S+ at load\n {2}\S+ from a timer\n/)
})

function flooder(pi) {
  const on = (name, handler) => pi.registerCommand(name, { handler: async (_args, ctx) => handler(ctx) })
  const times = (count, work) => Array.from({ length: count }, (_, index) => work(index))
  on('print', () => times(5000, index => console.log(index, 'x'.repeat(1000))))
  on('notify', ctx => void setImmediate(() => times(5000, index => ctx.ui.notify(`notice ${index}`))))
  on('leak', () => times(2000, index => void Promise.reject(new Error(`leak ${index}`))))
  on('send', () => times(2000, () => pi.sendMessage({ customType: 'flood', content: 'x', display: false })))
  on('store', () => times(100, () => pi.appendEntry('flood', 'x'.repeat(2 ** 24))))
  on('secret', () => Promise.reject(new Error(`bad key ${process.env.ACME_API_KEY}`)))
  on('exec', async ctx => {
    const script = 'touch running/$$; ls running | wc -l; sleep 0.2; rm running/$$'
    const results = await Promise.all(times(40, () => pi.exec('sh', ['-c', script])))
    ctx.ui.notify(JSON.stringify(results.map(({ stdout }) => Number(stdout))))
  })
  pi.registerTool({
    name: 'huge',
    label: 'huge',
    description: 'Returns too much',
    parameters: { type: 'object', properties: {} },
    execute: async () => ({ content: [{ type: 'text', text: 'x'.repeat(2 ** 26 + 1) }] }),
  })
}

test('floods in a web session', async t => {
  const world = await createWorld(t, { extensions: { 'flooder.js': flooder }, files: { 'running/.keep': '' }, env })
  const web = await world.web()
  const session = await web.session()
  await web.until(() => session.command('/pi'))

  await t.test('a log keeps its newest lines within its limit', async () => {
    assert.equal((await session.command('/pi logs flooder')).text, 'flooder has written nothing.')
    assert.match((await session.command('/pi logs ../nobody')).text, /No package or log has that name.*flooder/)
    await session.command('/print')
    const folder = world.path('$DSH_HOME/pi2dsh/logs')
    assert.deepEqual(readdirSync(folder), ['flooder.log', 'flooder.log.1'])
    for (const file of readdirSync(folder)) assert.ok(statSync(`${folder}/${file}`).size <= 2 ** 20)
    assert.match((await session.command('/pi logs')).text, / 4999 x+$/)
    assert.doesNotMatch(web.stdout + web.stderr, /xxx/)
  })

  await t.test('notices and errors past the limit are dropped, with a warning', async () => {
    await session.command('/notify')
    await web.until(() => web.stderr.includes('flooder: went past the limit of 500 notices'))
    await session.command('/leak')
    await web.until(() => web.stderr.includes('leak 499'))
    await session.command('/exec')
    assert.equal(web.stderr.match(/left an error unhandled/g).length, 500)
    assert.doesNotMatch(JSON.stringify(web.frames), /notice 500\b/)
  })

  await t.test('programs past the limit wait their turn', async () => {
    const counts = JSON.parse((await session.command('/exec')).text)
    assert.equal(counts.filter(count => count >= 1 && count <= 16).length, 40)
  })

  await t.test('an error shows no secret', async () => {
    assert.equal((await session.command('/secret')).text, 'flooder: /secret failed: bad key ***')
    assert.ok(!(web.stderr + JSON.stringify(web.frames)).includes(SECRET))
  })

  await t.test('messages and entries past the limit are refused', async () => {
    const scratch = await web.session()
    const logged = () => scratch.events('user/message').filter(({ data }) => data.content[0].text === 'x').length
    // Before the first step, DSH's log takes no message.
    await scratch.prompt('begin')
    assert.match((await scratch.command('/send')).text, /pi.sendMessage was refused: the limit is 1000 messages/)
    await web.until(() => logged() >= 1000)
    assert.match((await scratch.command('/store')).text, /pi.appendEntry was refused: the limit is .* 64 MB/)
    assert.equal(logged(), 1000)
  })

  await t.test('a result over the message limit is refused, and the session goes on', async () => {
    world.model.script([call('huge'), 'finished'])
    const { text, requests } = await session.prompt('go')
    assert.equal(text, 'finished')
    assert.match(requests[1].toolResults[0], /over the limit of 64 MB/)
  })
})
