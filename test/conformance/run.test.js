import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call } from '../rig/index.js'
import { conform, covers, deep, native, NATIVE_TOOLS, openPair, RUN_EVENTS, without } from './index.js'

const CUT_SHORT = {
  'ctx.abort': seen => deep(seen, message => (message.role === 'tool' ? without(message, 'text') : message)),
}

test('a run emits the events of Pi, in its order and with its payloads', async t => {
  covers('pi.on', 'event:agent_start', 'event:agent_end', 'event:agent_settled', 'event:turn_start', 'event:turn_end')
  covers('event:message_start', 'event:tool_execution_start', 'event:tool_execution_update', 'event:tool_execution_end')
  const run = await conform(t, {
    events: [...RUN_EVENTS, 'message_end', 'context', 'agent_before_settle'],
    extension: pi =>
      pi.registerTool({
        name: 'echo',
        description: 'Repeats a word',
        parameters: { type: 'object', properties: { word: { type: 'string' } } },
        async execute(_id, { word }, _signal, onUpdate) {
          onUpdate({ content: [{ type: 'text', text: 'halfway' }] })
          return { content: [{ type: 'text', text: word }], details: { length: word.length } }
        },
      }),
    script: [
      { reasoning: 'Think.', text: 'First the tool.', ...call('echo', { word: 'hi' }) },
      native('write', { path: 'a.txt', content: 'A' }),
      'The end.',
    ],
    differs: NATIVE_TOOLS,
  })
  assert.deepEqual(run.files, { 'a.txt': 'A' })
  assert.deepEqual(run.events('agent_end')[0].messages.at(-1).content, [{ type: 'text', text: 'The end.' }])
  assert.equal(
    run.same(({ stdout }) => stdout),
    'The end.\n',
  )
  assert.equal(run.dsh.stderr, '')
})

test('the run, over several prompts', async t => {
  const pair = await openPair(t)

  await t.test('input handlers transform a prompt or handle it', async () => {
    covers('event:input')
    const run = await pair.conform({
      extension(pi) {
        pi.on('input', ({ text }) =>
          text === 'ping' ? { action: 'handled' } : { action: 'transform', text: `${text}!` },
        )
        pi.on('input', ({ text }) => ({ action: 'transform', text: text.toUpperCase() }))
      },
      async drive(host) {
        await host.send('ping')
        await host.traced(event => event.text === 'ping')
        await host.prompt('hello')
      },
    })
    assert.deepEqual(run.conversations, [[{ role: 'user', text: 'HELLO!' }]])
    const logged = run.dsh.session.events('user/message').filter(({ data }) => data.source.kind === 'user')
    assert.deepEqual(
      logged.map(({ data }) => data.content),
      [[{ type: 'text', text: 'HELLO!' }]],
    )
  })

  await t.test('an answer streams as updates', async () => {
    covers('event:message_update')
    const run = await pair.conform({
      events: ['message_start', 'message_update', 'message_end'],
      extension: () => addTool('echo', async () => says('echo')),
      script: [{ reasoning: ['Th', 'ink'], text: ['He', 'llo'], ...call('echo', { a: 1 }) }, { text: ['By', 'e'] }],
    })
    const deltas = run.events('message_update').flatMap(({ delta }) => delta ?? [])
    assert.deepEqual(deltas, ['Th', 'ink', 'He', 'llo', '{"a":1}', 'By', 'e'])
  })

  await t.test('messages from a package arrive in each delivery mode', async () => {
    covers('pi.sendMessage', 'pi.sendUserMessage', 'ctx.hasPendingMessages', 'ctx.isIdle', 'ctx.waitForIdle')
    const run = await pair.conform({
      events: [...RUN_EVENTS, 'message_end'],
      extension(pi) {
        const send = (content, options) =>
          pi.sendMessage({ customType: 'case', content, display: true, details: { content } }, options)
        addTool('post', async (_id, _args, _signal, _update, ctx) => {
          note('pending', ctx.hasPendingMessages())
          send('custom steer', { deliverAs: 'steer' })
          send('custom follow-up', { deliverAs: 'followUp' })
          send('custom next turn', { deliverAs: 'nextTurn' })
          send('custom aside', { triggerTurn: false })
          pi.sendUserMessage('user steer', { deliverAs: 'steer' })
          pi.sendUserMessage('user follow-up', { deliverAs: 'followUp' })
          await new Promise(resolve => setTimeout(resolve))
          note('pending', ctx.hasPendingMessages())
          note('idle', ctx.isIdle())
          return says('posted')
        })
        pi.registerCommand('idle', {
          async handler(_args, ctx) {
            note('idle', ctx.isIdle())
            send('custom while idle')
            send('custom trigger', { triggerTurn: true })
            await ctx.waitForIdle()
            note(
              'answers',
              ctx.sessionManager.getBranch().filter(({ message }) => message?.role === 'assistant').length,
            )
          },
        })
      },
      script: [call('post')],
      async drive(host) {
        await host.prompt('go')
        await host.command('/idle')
        await host.prompt('again')
      },
    })
    assert.deepEqual(
      run.conversations
        .at(-1)
        .filter(({ role }) => role === 'user')
        .map(({ text }) => text),
      [
        'go',
        'custom aside',
        'custom steer',
        'user steer',
        'custom follow-up',
        'user follow-up',
        'custom while idle',
        'custom trigger',
        'custom next turn',
        'again',
      ],
    )
    assert.deepEqual(
      [run.notes('pending'), run.notes('idle'), run.notes('answers')],
      [[false, true], [false, true], [6]],
    )
  })

  await t.test('a package continues a run from each boundary', async () => {
    covers('event:agent_before_settle')
    const run = await pair.conform({
      events: [...RUN_EVENTS, 'agent_before_settle'],
      extension(pi) {
        const once = (event, handler) => {
          let fired = false
          pi.on(event, () => (fired ? undefined : ((fired = true), handler())))
        }
        const more = content => ({
          continue: true,
          entries: [{ type: 'custom_message', customType: 'case', content, display: false }],
        })
        once('turn_end', () => more('from turn_end'))
        once('agent_end', () =>
          pi.sendMessage({ customType: 'case', content: 'from agent_end' }, { deliverAs: 'followUp' }),
        )
        once('agent_before_settle', () => more('from agent_before_settle'))
        once('agent_settled', () => void pi.sendUserMessage('from agent_settled'))
      },
      script: ['one', 'two', 'three', 'four', 'five'],
      async drive(host) {
        await host.send('go')
        await host.settled(2)
      },
    })
    assert.deepEqual(
      run.conversations.map(messages => messages.at(-1).text),
      ['go', 'from turn_end', 'from agent_end', 'from agent_before_settle', 'from agent_settled'],
    )
  })

  await t.test("the user's steering joins the run", async () => {
    const run = await pair.conform({
      events: RUN_EVENTS.filter(event => event !== 'input'),
      extension(pi) {
        pi.on('input', ({ text, streamingBehavior }) => ({
          action: 'transform',
          text: `${text} (${streamingBehavior})`,
        }))
        addTool('wait', async (_id, _args, _signal, _update, ctx) => {
          await gate('tool')
          while (!ctx.hasPendingMessages()) await new Promise(resolve => setTimeout(resolve, 10))
          return says('waited')
        })
      },
      script: [call('wait')],
      async drive(host) {
        await host.send('go')
        await host.reached('tool')
        await host.steer('turn left')
        host.open('tool')
        await host.settled(1)
      },
    })
    assert.equal(run.conversations[1].at(-1).text, 'turn left (steer)')
  })

  await t.test('prompts that wait behind a handled one still run', async () => {
    const run = await pair.dsh({
      extension(pi) {
        pi.on('input', async ({ text }) => {
          if (text === 'first') await gate('input')
          return { action: text.startsWith('run') ? 'continue' : 'handled' }
        })
      },
      async drive(host) {
        await host.send('first')
        await host.reached('input')
        for (const text of ['second', 'run a', 'third', 'run b']) await host.queue(text)
        host.open('input')
        await host.settled(2)
      },
    })
    assert.deepEqual(
      run.requests.at(-1).userTexts.filter(text => text.length < 10),
      ['run a', 'run b'],
    )
  })

  await t.test('a cancel in mid-stream ends the run as aborted, with the text so far', async () => {
    const run = await pair.conform({
      extension: pi => pi.on('provider_stream_event', ({ data }) => note('delta', data.choices[0].delta.content)),
      script: [{ text: ['Half ', 'way'], hang: true }, 'Whole'],
      async drive(host) {
        await host.send('go')
        await host.traced(event => event.value === 'way')
        if (host.session) await pair.web.until(() => JSON.stringify(host.session.events()).includes('"way"'))
        await host.cancel()
        await host.settled(1)
        await host.prompt('again')
      },
      differs: [
        {
          'event:provider_stream_event': seen => ({
            ...seen,
            trace: seen.trace.filter(({ label }) => label !== 'delta'),
          }),
          'ctx.abort': seen => ({
            ...seen,
            conversations: seen.conversations.map(list => list.filter(({ text }) => text !== 'Half way')),
          }),
        },
      ],
    })
    const { content, stopReason } = run.events('agent_end')[0].messages.at(-1)
    assert.deepEqual([content, stopReason], [[{ type: 'text', text: 'Half way' }], 'aborted'])
    assert.deepEqual(
      run.events('agent_settled').map(({ aborted }) => aborted),
      [true, false],
    )
  })

  await t.test("a cancel in mid-tool aborts the tool's signal and ctx.signal", async () => {
    covers('ctx.signal')
    const run = await pair.conform({
      extension(pi) {
        pi.on('input', (_event, ctx) => note('no signal', ctx.signal === undefined))
        addTool('wait', async (_id, _args, signal, _update, ctx) => {
          const signals = [signal, ctx.signal]
          note('at gate', 'tool')
          await Promise.all(signals.map(each => new Promise(resolve => each.addEventListener('abort', resolve))))
          throw new Error('stopped')
        })
      },
      script: [call('wait'), 'after'],
      async drive(host) {
        await host.send('go')
        await host.reached('tool')
        await host.cancel()
        await host.settled(1)
        await host.prompt('again')
      },
      differs: [CUT_SHORT],
    })
    assert.deepEqual(run.notes('no signal'), [true, true])
    assert.equal(run.events('tool_result')[0].content[0].text, 'stopped')
  })

  await t.test('a cancel during a slow handler starts no run afterwards and loses no tool', async () => {
    const run = await pair.dsh({
      extension(pi) {
        pi.on('input', async ({ text }) => {
          if (text !== 'slow') return
          addTool('late', async () => says('late ran'))
          await gate('input')
        })
      },
      script: [call('late')],
      async drive(host) {
        await host.send('slow')
        await host.reached('input')
        await host.session.turn(() => host.cancel())
        host.open('input')
        await host.settled(1)
        await host.prompt('again')
      },
    })
    assert.equal(run.requests.length, 2)
    assert.ok(run.requests[0].userTexts.includes('again'))
    assert.deepEqual(run.requests[1].toolResults, ['late ran'])
  })

  await t.test('ctx.abort stops the run from each kind of handler', async () => {
    covers('ctx.abort')
    const places = ['before_agent_start', 'context', 'tool_call', 'tool_result', 'turn_end']
    const run = await pair.conform({
      events: ['agent_start'],
      extension(pi) {
        let place
        pi.on('input', ({ text }) => void (place = text))
        for (const event of ['before_agent_start', 'context', 'tool_call', 'tool_result', 'turn_end'])
          pi.on(event, (_event, ctx) => void (place === event && ctx.abort()))
        pi.on('agent_end', ({ messages }) => note('end', messages.at(-1).stopReason))
        addTool('work', async () => (note('ran', place), says('worked')))
      },
      script: request => (request.messages.at(-1).role === 'tool' ? 'not stopped' : call('work')),
      async drive(host) {
        for (const place of places) await host.prompt(place)
      },
      differs: [CUT_SHORT],
    })
    assert.deepEqual(run.notes('ran'), ['tool_result', 'turn_end'])
    assert.equal(run.dsh.requests.length, 3)
    assert.deepEqual(
      run.dsh.session.events('turn/end').map(({ data }) => data.reason.kind),
      places.map(() => 'aborted'),
    )
  })

  await t.test('a model error ends the run with its message, and the next prompt works', async () => {
    const run = await pair.conform({
      script: [{ status: 400, error: 'no such thing' }, 'better'],
      async drive(host) {
        await host.prompt('go')
        await host.prompt('again')
      },
      differs: [
        {
          'event:message_end': seen =>
            deep(seen, part =>
              part.errorMessage?.includes('no such thing') ? { ...part, errorMessage: 'no such thing' } : part,
            ),
        },
      ],
    })
    const { stopReason, errorMessage } = run.events('agent_end')[0].messages.at(-1)
    assert.deepEqual([stopReason, errorMessage], ['error', 'no such thing'])
  })

  await t.test("DSH's retry is one answer for Pi, and repeats the same request", async () => {
    const run = await pair.dsh({
      extension: pi =>
        pi.on('context', ({ messages }) => {
          note('context', 1)
          return { messages: [...messages, { role: 'user', content: 'extra', timestamp: 1 }] }
        }),
      script: [{ status: 500 }, 'second try'],
    })
    assert.deepEqual(run.requests[1].messages, run.requests[0].messages)
    assert.equal(run.requests[1].userTexts.at(-1), 'extra')
    assert.equal(run.notes('context').length, 1)
    const answers = run.seen.trace
      .find(({ type }) => type === 'agent_end')
      .messages.filter(({ role }) => role === 'assistant')
    assert.deepEqual(
      answers.map(({ content }) => content),
      [[{ type: 'text', text: 'second try' }]],
    )
  })

  await t.test('an answer that is cut off at the token limit runs no tool', async () => {
    const run = await pair.dsh({
      extension: () => addTool('work', async () => (note('ran', true), says('worked'))),
      script: [{ text: 'Cut', ...call('work'), finishReason: 'length' }],
    })
    assert.deepEqual(run.notes('ran'), [])
    assert.equal(run.seen.trace.find(({ type }) => type === 'agent_end').messages.at(-1).stopReason, 'length')
  })

  assert.equal(pair.web.stderr, '')
})
