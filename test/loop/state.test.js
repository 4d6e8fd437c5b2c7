// What the state of the two loops has to get right, on the real host. `model.unit.test.js` tries the other orders.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { conform, openPair } from '../conformance/index.js'
import { call, textOf } from '../rig/index.js'

test('a follow-up after an answer that hit the token limit can call a tool', async t => {
  const run = await conform(t, {
    extension(pi) {
      addTool('work', async () => says('worked'))
      pi.on('turn_end', ({ message }) => {
        if (message.stopReason === 'length') pi.sendUserMessage('go on', { deliverAs: 'followUp' })
      })
    },
    script: [{ text: 'Cut', finishReason: 'length' }, call('work'), 'the answer'],
  })
  assert.deepEqual([run.dsh.requests.length, run.dsh.stdout], [3, 'the answer\n'])
})

const loggedPrompts = log => log.flatMap(({ type, data }) => (type === 'user/message' ? [textOf(data)] : []))

test('in dsh web', async t => {
  const pair = await openPair(t, {
    dshPlugin: ctx =>
      ctx.on('tools/pre-execute', async ({ name, agent, signal }, next) => {
        if (name === 'watched') await ctx.get('systemPrompt').assemble({ agent, scope: agent, signal })
        return next()
      }),
  })

  /** Each of `prompts` is in the log or back in the queue, so one more prompt brings it to the model, once. */
  async function assertKept(host, prompts) {
    await host.idle()
    await host.send('last')
    await pair.web.until(() => host.requests.at(-1)?.said.at(-1) === 'last')
    await host.idle()
    await host.command('/seen')
    const seen = host.notes('seen').at(-1)
    for (const texts of [loggedPrompts(await host.session.history()), host.requests.at(-1).said, seen])
      assert.deepEqual(texts.filter(text => prompts.includes(text)).sort(), prompts)
  }

  /** Adds `/seen`, which notes the text of each message that a package finds in the session. */
  const withSeen = extension => `async pi => {
    const texts = ({ content }) => (Array.isArray(content) ? content.flatMap(part => part.text ?? []) : [])
    const seen = ctx => ctx.sessionManager.getBranch().flatMap(({ message }) => (message ? texts(message) : []))
    pi.registerCommand('seen', { handler: async (_args, ctx) => note('seen', seen(ctx)) })
    await (${extension})(pi)
  }`

  await t.test('a prompt survives Stop while session_start runs', async () => {
    await pair.dsh({
      extension: withSeen(() => gate('start')),
      async drive(host) {
        await host.reached('start')
        await host.send('early')
        await host.cancel()
        host.open('start')
        await assertKept(host, ['early'])
      },
    })
  })

  await t.test("a prompt survives Stop while a package's own run is in a tool", async () => {
    await pair.dsh({
      extension: withSeen(pi => {
        addTool('wait', () => gate('tool').then(() => says('waited')))
        pi.sendUserMessage('mine')
      }),
      script: [call('wait')],
      async drive(host) {
        await host.reached('tool')
        await host.queue('queued')
        await host.steer('steered')
        await host.session.turn(() => host.cancel())
        host.open('tool')
        await assertKept(host, ['mine', 'queued', 'steered'])
      },
    })
  })

  for (const event of ['input', 'turn_end']) {
    await t.test(`two steering prompts survive Stop during a handler of ${event}`, async () => {
      await pair.dsh({
        extension: withSeen(`pi => {
          addTool('wait', () => gate('tool').then(() => says('waited')))
          pi.on('${event}', ({ text }) => (text === 'mine' || text === 'one' ? undefined : gate('handler')))
          pi.sendUserMessage('mine')
        }`),
        script: [call('wait')],
        async drive(host) {
          await host.reached('tool')
          await host.steer('one')
          await host.steer('two')
          host.open('tool')
          await host.reached('handler')
          await host.session.turn(() => host.cancel())
          host.open('handler')
          await assertKept(host, ['mine', 'one', 'two'])
        },
      })
    })
  }

  await t.test('a call runs although another plugin assembles the prompt meanwhile', async () => {
    const run = await pair.dsh({
      extension: () => addTool('watched', async () => says('ran')),
      script: [call('watched')],
    })
    assert.deepEqual(run.requests[1].toolResults, ['ran'])
  })

  await t.test('half an emoji is left out of a result and of a message, as in Pi', async () => {
    const run = await pair.conform({
      extension(pi) {
        const half = '😀'.slice(0, 1)
        addTool('cut', async () => says(`result \\ud83d ${half}`))
        pi.on('before_agent_start', () => ({ message: { customType: 'cut', content: `note ${half}`, display: true } }))
      },
      events: [],
      script: [call('cut')],
      async drive(host) {
        await host.prompt('go')
        await host.prompt('again')
      },
    })
    assert.deepEqual(run.dsh.requests.at(-1).toolResults, ['result \\ud83d '])
    assert.ok(run.dsh.requests.at(-1).said.includes('note '))
  })

  await t.test('after a reload in mid-answer, packages see what DSH logged', async () => {
    const reloaded = Promise.withResolvers()
    const run = await pair.dsh({
      extension: withSeen(pi => pi.on('message_update', () => note('at gate', 'streaming'))),
      script: [{ text: 'The whole answer', endsAfter: reloaded.promise }],
      async drive(host) {
        await host.send('go')
        await host.reached('streaming')
        await host.command('/pi reload')
        await host.session.turn(() => reloaded.resolve())
        await host.command('/seen')
      },
    })
    assert.deepEqual(run.notes('seen'), [['go', 'The whole answer']])
    const entries = pair.world.readLines(`$DSH_HOME/pi2dsh/sessions/${run.session.id}.jsonl`)
    const answers = entries.filter(({ message }) => message?.role === 'assistant')
    assert.deepEqual(
      answers.map(({ message }) => message.stopReason),
      ['stop'],
    )
  })

  assert.equal(pair.web.stderr, '')
})
