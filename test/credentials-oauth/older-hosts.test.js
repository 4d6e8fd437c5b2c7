// Logins, routes and the picker on each older DSH, whichever host the rest of the suite runs on.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import {
  ACME,
  hostRoutes,
  isProgress,
  linkIn,
  loginSession,
  modelNotices,
  picker,
  worldWithVendors,
} from '../models/steps.js'

const isAnswer = event => event.type === 'assistant/message'

for (const host of ['0.1.5', 'rc.8']) {
  test(`on ${host}: /login, its route, its reference, and the picker beside a package's choice`, async t => {
    const { world, accounts } = await worldWithVendors(t, vendors => ({
      host,
      packages: [ACME],
      rows: [hostRoutes(vendors, { mine: ['acme', 'PI2DSH_OAUTH_ACME'] })],
    }))
    const answer = question => (linkIn(question) ? accounts.approveLink(linkIn(question)) : question.options[0].label)
    const web = await world.web({ onQuestion: question => (isProgress(question) ? undefined : answer(question)) })
    const session = await loginSession(web)
    assert.match((await session.command('/login acme')).text, /^Signed in/)
    assert.deepEqual((await picker(session)).acme, ['one'])

    await session.command('/use acme one')
    assert.equal((await session.prompt('Hello')).text, 'acme answers')
    assert.equal((await session.models()).current.model, 'one')

    await session.rpc('selectModel', { provider: 'mine', model: 'theirs' })
    const { text, events } = await session.prompt('Hello')
    assert.deepEqual([text, events.findLast(isAnswer).data.message.source.provider], ['acme answers', 'mine'])
    assert.deepEqual(world.readLines('trace.jsonl').at(-1), ['one', 'theirs'])

    const overruled = await session.prompt('Use echo')
    assert.equal(overruled.text, 'echo: Hello')
    await session.rpc('selectModel', { provider: 'mine', model: 'theirs' })
    assert.deepEqual(modelNotices((await session.prompt('Use echo')).events), [])
    assert.equal(web.stderr, '')
  })
}
