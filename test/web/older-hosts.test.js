// One pass over every member of the page's port, on each DSH before the newest.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call, createWorld, piExample } from '../rig/index.js'
import { fixture, visit } from './visit.js'

for (const host of ['0.1.5', 'rc.8']) {
  test(`the page of DSH ${host}`, async t => {
    const packages = [piExample('widget-placement.ts'), ...['cards.ts', 'panels.ts', 'surfaces.ts'].map(fixture)]
    const world = await createWorld(t, { host, packages, files: { 'AGENTS.md': 'Be brief.' } })
    const user = await visit(world)
    const { page, session } = user
    await user.showSteps()
    await user.shows(user.part('above'), 'Above editor widget')
    await user.send('/pi')
    await user.shows(user.part('result'), 'widget-placement')

    await user.prompt('hello', [call('restyled', {}), 'hi'])
    await user.shows(user.cards('tool'), 'drawn by a resolver')
    await user.gone(user.part('result'))
    await user.send('/memo')
    await user.shows(user.cards('message'), 'A final memo')
    const rows = page.locator('[data-chat-flow-kind="context"]:visible')
    await user.shows(rows, 'AGENTS.md')
    assert.equal(await rows.filter({ hasText: 'pi2dsh' }).count(), 0)

    await user.pastesAtCaret()

    await user.send('/nested')
    await user.shows(user.panel, 'for a question')
    await user.press('k')
    await user.gone(user.panel)
    await user.answer('Right')
    await user.shows(user.part('statuses'), 'nested gave Right')

    await user.send('/move new')
    await user.shows(user.part('statuses'), 'arrived by new')
    assert.notEqual(await user.currentSessionId(), session.id)
    await user.openSettings()
    await user.shows(page.getByRole('region', { name: 'Packages' }), 'widget-placement')
    assert.deepEqual(page.errors, [])
  })
}
