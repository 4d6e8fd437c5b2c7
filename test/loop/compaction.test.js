import assert from 'node:assert/strict'
import { test } from 'node:test'
import { covers } from '../conformance/covers.js'
import { call, createWorld, piExample } from '../rig/index.js'

covers('ctx.compact', 'event:session_before_compact', 'event:session_compact', 'event:session_compact_failed')

function compactor(pi) {
  const record = value =>
    process.getBuiltinModule('node:fs').appendFileSync('trace.jsonl', `${JSON.stringify(value)}\n`)
  let mode
  pi.registerCommand('mode', { handler: async args => void (mode = args) })
  pi.registerCommand('squeeze', {
    handler: (customInstructions, ctx) =>
      new Promise(resolve =>
        ctx.compact({
          customInstructions,
          onComplete: ({ summary }) => resolve(record({ type: 'complete', summary })),
          onError: ({ message }) => resolve(record({ type: 'error', message })),
        }),
      ),
  })
  pi.on(
    'agent_end',
    (_, ctx) => void (mode === 'at end' && ctx.compact({ onComplete: () => record({ type: 'complete' }) })),
  )
  pi.on('context', ({ messages }) => ({
    messages: [...messages, { role: 'user', content: `first is ${messages[0].role}`, timestamp: 0 }],
  }))
  pi.on('session_before_compact', ({ type, reason, willRetry, customInstructions, preparation }) => {
    const { firstKeptEntryId, tokensBefore, messagesToSummarize } = preparation
    record({ type, reason, willRetry, customInstructions, from: messagesToSummarize[0].role })
    if (mode === 'cancel') return { cancel: true }
    if (mode === 'custom')
      return { compaction: { summary: 'OURS', firstKeptEntryId, tokensBefore, details: { by: 'us' } } }
  })
  pi.on('session_compact', ({ type, reason, fromExtension, compactionEntry: { summary, details } }) =>
    record({ type, reason, fromExtension, ...(fromExtension && { summary, details }) }),
  )
  pi.on('session_compact_failed', event => record(event))
}

const long = word => `${word} `.repeat(600).trim()
const files = { '$AGENT/settings.json': { compaction: { keepRecentTokens: 1 } } }

test('a compaction can be cancelled, replaced or started', async t => {
  const world = await createWorld(t, { extensions: { 'compactor.js': compactor }, files, summary: 'THEIRS' })
  const steps = [long('apple'), long('pear'), '/mode cancel', '/squeeze why', '/mode custom', '/squeeze why', 'next']
  const [web, pi] = await Promise.all([world.web(), world.pi(steps)])
  const session = await web.session()
  await web.until(() => session.command('/mode'))
  let seen = 0
  const events = () => {
    const all = world.readLines('trace.jsonl')
    return all.slice(seen, (seen = all.length))
  }

  await t.test('with the events that Pi gives', async () => {
    for (const step of steps) await (step.startsWith('/') ? session.command(step) : session.prompt(step))
    assert.deepEqual(events(), pi.oracle.readLines('trace.jsonl'))
    assert.equal(world.model.compactions.length, 0)
    for (const { text } of [world.model.requests.at(-1), pi.requests.at(-1)]) {
      assert.match(text, /OURS[^]*next[^]*first is compactionSummary/)
      assert.doesNotMatch(text, /apple/)
    }
  })

  await t.test("instructions reach DSH's summary request", async () => {
    await session.command('/mode')
    await session.prompt(long('plum'))
    await session.command('/squeeze mind the plums')
    assert.match(world.model.compactions.at(-1).text, /mind the plums/)
    assert.deepEqual(events().at(-1), { type: 'complete', summary: 'THEIRS' })
  })

  await t.test("DSH's /compact asks the handlers", async () => {
    await session.prompt(long('fig'))
    await session.command('/mode custom')
    assert.equal((await session.command('/compact')).kind, 'success')
    await session.command('/mode')
    assert.deepEqual(
      events().map(({ type, reason }) => `${type} ${reason}`),
      ['session_before_compact manual', 'session_compact manual'],
    )
  })

  await t.test('an overflow compacts and tries again', async () => {
    await session.prompt(long('lime'))
    world.model.script([
      call('glob', { pattern: 'x' }),
      { status: 400, error: "This model's maximum context length is 10 tokens" },
      'fits',
    ])
    const { text, requests } = await session.prompt('go')
    assert.equal(text, 'fits')
    assert.doesNotMatch(requests.at(-1).text, /lime/)
    assert.equal(requests.at(-1).said.at(-1), 'first is compactionSummary', 'the context handlers ran again')
    assert.deepEqual(
      events().map(({ type, reason }) => `${type} ${reason}`),
      ['session_before_compact overflow', 'session_compact overflow'],
    )
  })

  await t.test('ctx.compact works from a handler at the end of a run', async () => {
    await session.command('/mode at end')
    assert.deepEqual((await session.prompt(long('kiwi'))).reason, { kind: 'completed' })
    await session.command('/mode')
    assert.equal(events().at(-1).type, 'complete')
    assert.doesNotMatch((await session.prompt('after')).requests[0].text, /kiwi/)
    assert.equal(web.stderr, '')
  })

  await t.test("Pi's custom-compaction example summarizes with its own model", async () => {
    function google(pi) {
      const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0 }
      const model = {
        id: 'gemini-2.5-flash',
        name: 'Flash',
        reasoning: false,
        input: ['text'],
        cost,
        contextWindow: 99999,
        maxTokens: 999,
      }
      pi.registerProvider('google', {
        api: 'openai-completions',
        baseUrl: process.env.DEEPSEEK_BASE_URL,
        apiKey: 'test',
        models: [model],
      })
    }
    world.write('$ROOT/google.js', google)
    world.configure({ piPackages: [world.path('$ROOT/google.js'), piExample('custom-compaction.ts')] })
    await web.until(async () => (await session.command('/pi'))?.text.includes('custom-compaction'))
    await session.prompt(long('date'))
    world.model.script(['BY FLASH'])
    assert.equal((await session.command('/compact')).kind, 'success')
    assert.equal(world.model.requests.at(-1).body.model, 'gemini-2.5-flash')
    assert.match((await session.prompt('then')).requests[0].text, /BY FLASH/)
  })
})
