// Every account sign-in of Pi's, by each of its ways: sign in, answer, refresh and sign out.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { chatOn, PLANS } from '../models/plans.js'
import {
  age,
  assertNoSecrets,
  isProgress,
  linkIn,
  loginSession,
  stored,
  takeCallbackPorts,
  worldWithVendors,
} from '../models/steps.js'

const WAYS = {
  'openai-codex': ['callback', 'pasted', 'device'],
  anthropic: ['callback', 'pasted'],
  'github-copilot': ['device'],
  'kimi-coding': ['device'],
  openai: ['callback', 'pasted'],
  meta: ['device'],
  xai: ['device'],
  openrouter: ['callback', 'pasted'],
  radius: ['callback', 'device'],
}

test("Pi's built-in sign-ins", async t => {
  await takeCallbackPorts(t)
  const { world, vendors, accounts } = await worldWithVendors(t)
  const web = await world.web()
  const session = await loginSession(web)

  await t.test('these are all that /login offers', async () => {
    web.onQuestion = () => null
    await session.command('/login')
    const offered = web.questions.at(-1).options.flatMap(({ description }) => description ?? [])
    assert.deepEqual(offered.sort(), Object.keys(WAYS).sort())
  })

  await t.test('a question that is skipped sends nothing', async () => {
    web.onQuestion = question => (question.question.startsWith('How') ? question.options[0].label : [])
    assert.equal((await session.command('/login github-copilot')).text, 'Login cancelled.')
    assert.deepEqual(accounts.secrets, [])
  })

  for (const { provider, model, refreshes = true } of PLANS) {
    for (const way of WAYS[provider]) {
      await t.test(`${provider}, ${way}`, async () => {
        web.onQuestion = async question => {
          const link = linkIn(question)
          if (isProgress(question)) return undefined
          if (!link)
            return (
              question.options.find(({ label }) => way === 'device' && /device/i.test(label)) ?? question.options[0]
            ).label
          if (way === 'pasted') return accounts.approveLink(link)
          return way === 'device' ? accounts.approveDevice() : void (await fetch(accounts.approveLink(link)))
        }
        assert.match((await session.command(`/login ${provider}`)).text, /^Signed in/)
        const chat = await chatOn(web, provider, model)
        assert.equal((await chat.prompt('Hello there')).text, `${provider} answers`)
        if (refreshes) {
          const before = stored(world)[provider].access
          age(world, provider, 0)
          assert.equal((await chat.prompt('Again')).text, `${provider} answers`)
          assert.notEqual(vendors.requests.at(-1).token, before)
        }
        assert.match((await session.command(`/logout ${provider}`)).text, /^Signed out of .*Settings → Pi\.$/)
        assert.deepEqual(stored(world), {})
      })
    }
  }

  await t.test('no secret is in what DSH wrote or sent', async () => {
    const { stdout, stderr } = await web.stop()
    assertNoSecrets(world, accounts.secrets, 'Hello there', [stdout, stderr, JSON.stringify(web.frames)])
  })
})
