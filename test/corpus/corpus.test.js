import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { grade } from './grade.js'
import { pagePath, renderPage } from './page.js'
import { pinned } from './pinned.js'

const expected = ({ scenario }) => ({ grade: scenario.feature ? 'feature verified' : 'loads' })

test('published packages give under DSH what they give under Pi', async t => {
  const alone = []
  for (const entry of pinned) {
    await t.test(entry.name, async () => {
      alone.push(await grade([entry]))
      assert.deepEqual(alone.at(-1).grades, [expected(entry)])
    })
  }
  const together = await grade(pinned)
  for (const [index, entry] of pinned.entries()) {
    await t.test(`${entry.name}, with all the others`, () => assert.deepEqual(together.grades[index], expected(entry)))
  }
  await t.test('docs/packages.md is current (npm run corpus rewrites it)', async () => {
    assert.equal(readFileSync(pagePath, 'utf8'), await renderPage(alone, together))
  })
})
