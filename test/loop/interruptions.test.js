// Runs that end early: cancelled, aborted, refused or failed.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call, isDshContext, textOf } from '../rig/index.js'
import { covers } from '../conformance/covers.js'
import { conform, deep, openPair, without } from '../conformance/index.js'

const CUT_SHORT = {
  'ctx.abort': seen => deep(seen, message => (message.role === 'tool' ? without(message, 'text') : message)),
}

test('runs that end early', async t => {
  const pair = await openPair(t, {
    dshPlugin: ctx => {
      ctx.on('agent/pre-step', ({ messages }, next) =>
        JSON.stringify(messages).includes('forbidden') ? { kind: 'reject' } : next(),
      )
      ctx.on('llm/stream', async function* (_options, next) {
        for await (const chunk of next()) {
          yield chunk
          if (chunk.text === 'way') process.getBuiltinModule('node:fs').writeFileSync('../streamed', '')
        }
      })
    },
  })

  await t.test('a cancel in mid-stream ends the run as aborted, with the text so far', async () => {
    const run = await pair.conform({
      extension: pi =>
        pi.on('provider_stream_event', ({ data }) =>
          note('delta', data.choices?.[0].delta.content ?? data.delta?.text),
        ),
      script: [{ text: ['Half ', 'way'], hang: true }, 'Whole'],
      async drive(host) {
        await host.send('go')
        await host.traced(event => event.value === 'way')
        if (host.session) await pair.web.until(() => pair.world.exists('../streamed'))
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
      script: request =>
        request.messages.findLast(message => !isDshContext(textOf(message))).role === 'tool'
          ? 'not stopped'
          : call('work'),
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

  await t.test('a tool that ignores a cancel does not hold up the session', async () => {
    const run = await pair.dsh({
      extension: () => addTool('stuck', () => gate('never')),
      script: [call('stuck'), 'after'],
      async drive(host) {
        await host.send('go')
        await host.reached('never')
        await host.cancel()
        await host.settled(1)
        await host.prompt('again')
      },
    })
    assert.deepEqual(
      run.session.events('turn/end').map(({ data }) => data.reason.kind),
      ['aborted', 'completed'],
    )
  })

  await t.test('a cancel while a guard thinks denies the call', async () => {
    const run = await pair.dsh({
      extension: pi => pi.on('tool_call', () => gate('guard')),
      script: [call('write', { file_path: 'a.txt', content: 'x' })],
      async drive(host) {
        await host.send('go')
        await host.reached('guard')
        await host.session.turn(() => host.cancel())
        await host.send('again')
        host.open('guard')
        await host.settled(2)
      },
    })
    assert.deepEqual(run.seen.files, {})
    assert.deepEqual(run.requests[1].toolResults, ['Error: tool call aborted'])
  })

  await t.test('a prompt that another DSH plugin refuses never reaches the model', async () => {
    const run = await pair.dsh({
      extension: pi => pi.on('context', ({ messages }) => ({ messages })),
      async drive(host) {
        await host.prompt('forbidden')
        await host.prompt('allowed')
      },
    })
    assert.deepEqual(
      run.session.events('turn/end').map(({ data }) => data.reason.kind),
      ['blocked', 'completed'],
    )
    assert.deepEqual(
      run.seen.conversations.map(([first]) => first.text),
      ['allowed'],
    )
  })

  assert.equal(pair.web.stderr, '')
})

test('headless waits for the handlers of a failed run, and fails', async t => {
  const run = await conform(t, {
    events: ['agent_start'],
    extension: pi =>
      pi.on('agent_settled', async () => {
        await new Promise(resolve => setTimeout(resolve, 200))
        note('settled', true)
      }),
    script: [{ status: 400, error: 'no such thing' }],
    code: 1,
  })
  assert.deepEqual(run.notes('settled'), [true])
  assert.match(run.dsh.stderr, /no such thing/)
})
