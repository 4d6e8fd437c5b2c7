// `npm run corpus` also runs each package alone.
import assert from 'node:assert/strict'
import { readFileSync } from 'node:fs'
import { test } from 'node:test'
import { gradeTogether } from './grade.js'
import { pagePath } from './page.js'
import { pinned } from './pinned.js'

test('published packages, side by side, give under DSH what they give under Pi', async t => {
  const grades = await gradeTogether(pinned)
  const rows = readFileSync(pagePath, 'utf8')
    .split('\n')
    .map(line => line.split('|').map(cell => cell.trim()))
  for (const [index, { name, version, scenario }] of pinned.entries()) {
    await t.test(name, () => {
      assert.deepEqual(grades[index], { grade: scenario.feature ? 'feature verified' : 'loads' })
      const row = rows.find(cells => cells[1] === `\`${name}\``)
      assert.deepEqual([row?.[2], row?.at(-2)], [version, grades[index].grade], 'npm run corpus rewrites the page')
    })
  }
})
