import assert from 'node:assert/strict'
import { globSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { parse } from '@babel/parser'
import { capabilities } from '../../src/abi/protocol/capabilities/index.ts'
import { repo } from '../../scripts/repo.js'

function* coversCalls(node) {
  if (node.type === 'CallExpression' && node.callee.name === 'covers') yield node
  for (const child of Object.values(node).flat()) if (child?.type) yield* coversCalls(child)
}

const listed = globSync('test/**/*.test.js', { cwd: repo, exclude: ['test/hosts'] }).flatMap(file => {
  const { program } = parse(readFileSync(join(repo, file), 'utf8'), { sourceType: 'module' })
  return [...coversCalls(program)].flatMap(call => call.arguments.map(({ value }) => ({ file, row: value })))
})
const covered = new Set(listed.map(({ row }) => row))
const available = Object.keys(capabilities).filter(row => capabilities[row].status !== 'unavailable')
const isEvent = row => row.startsWith('event:')

test('covers() names rows of the capability table, as string literals', () => {
  assert.ok(listed.length > 0)
  assert.deepEqual(
    listed.filter(({ row }) => !Object.hasOwn(capabilities, row)),
    [],
  )
})

test('every row that is same or differs has a test', () => {
  assert.deepEqual(
    available.filter(row => !covered.has(row)),
    [],
  )
})

test("at least 36 of Pi's 41 events fire and have a test", () => {
  assert.equal(Object.keys(capabilities).filter(isEvent).length, 41)
  const proved = available.filter(row => isEvent(row) && covered.has(row))
  assert.ok(proved.length >= 36, `only ${proved.length} do`)
})
