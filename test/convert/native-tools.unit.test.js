import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import {
  parseArguments,
  piNamesOf,
  rewriteArguments,
  toDshCalls,
  toPiCall,
} from '../../src/abi/convert/native-tools.ts'

const check = (...property) => fc.assert(fc.property(...property), { seed: 1, numRuns: 500 })

const text = fc.string({ unit: 'grapheme' })
const word = fc.string({ unit: 'grapheme', minLength: 1 })
const count = fc.integer({ min: 1, max: 1e7 })
const mode = fc.constantFrom('workspace-write', 'danger-full-access')
const object = (required, optional = {}) =>
  fc.record({ ...required, ...optional }, { requiredKeys: Object.keys(required), noNullPrototype: true })
const named = (name, required, optional) => object(required, optional).map(args => ({ name, arguments: args }))
const editor = (command, required, optional) =>
  named('str_replace_editor', { command: fc.constant(command), path: word, ...required }, optional)
const shell = name =>
  named(
    name,
    { command: text, description: text },
    {
      timeoutMs: count,
      workdir: text,
      run_in_background: fc.boolean(),
      sandbox_permissions: mode,
      justification: text,
    },
  )
const range = fc
  .tuple(count, fc.integer({ min: -1, max: 1000 }))
  .map(([first, more]) => [first, more < 0 ? -1 : first + more])

const fileCall = fc.oneof(
  named('read', { file_path: word }, { offset: count, limit: count }),
  named('read_image', { file_path: word }),
  named('write', { file_path: word, content: text }, { sandbox_permissions: mode, justification: text }),
  named('edit', { file_path: word, old_string: word, new_string: text }, { replace_all: fc.boolean() }),
  editor('view', {}, { view_range: range }),
  editor('create', { file_text: text }),
  editor('str_replace', { old_str: word, new_str: text }),
  editor('insert', { insert_line: count, new_str: text }),
)
const nativeCall = fc.oneof(
  { arbitrary: fileCall, weight: 2 },
  shell('bash'),
  shell('pwsh'),
  named('grep', { pattern: text }, { path: text, include: text }),
  named('glob', { pattern: text }, { path: text }),
  named('subagent', { prompt: text, description: text }),
)
const fileOf = ({ name, arguments: args }) => (name === 'str_replace_editor' ? args.path : args.file_path)

test("a call comes back unchanged from Pi's shape", () => {
  check(nativeCall, call => {
    const shown = toPiCall(call)
    assert.ok(piNamesOf(call.name).includes(shown.name))
    assert.deepEqual(rewriteArguments(call, JSON.parse(JSON.stringify(shown.arguments))), call.arguments)
  })
})

test('what runs after a rewrite is what the guard left', () => {
  check(nativeCall, nativeCall, (call, other) => {
    const wanted = toPiCall(other)
    const isSameTool = call.name === other.name && toPiCall(call).name === wanted.name
    if (isSameTool) assert.deepEqual(toPiCall({ ...call, arguments: rewriteArguments(call, wanted.arguments) }), wanted)
  })
})

test('a guard sees and sets the file that DSH opens, whatever other keys the model adds', () => {
  const strays = fc.dictionary(fc.constantFrom('path', 'file_path', 'edits', 'content', 'oldText'), fc.jsonValue())
  check(fileCall, strays, word, (plain, stray, path) => {
    const call = { ...plain, arguments: { ...stray, ...plain.arguments } }
    const shown = toPiCall(call)
    assert.deepEqual(shown, toPiCall(plain))
    assert.equal(shown.arguments.path, fileOf(plain))
    assert.equal(fileOf({ ...call, arguments: rewriteArguments(call, { ...shown.arguments, path }) }), path)
  })
})

test('the editor counts as a read only when it views', () => {
  check(
    fc.oneof(text, fc.constantFrom('view', 'View', 'undo_edit', 'constructor'), fc.jsonValue(), fc.constant(['view'])),
    command => {
      const { name } = toPiCall({ name: 'str_replace_editor', arguments: { command, path: 'a' } })
      assert.equal(name === 'read', command === 'view')
    },
  )
})

test('any other tool passes through, and no arguments make a conversion throw', () => {
  const names = fc.constantFrom('mcp__files__write', 'constructor', '__proto__', 'web_search')
  check(names, nativeCall, fc.oneof(text, fc.json()), (name, call, raw) => {
    const args = parseArguments(raw)
    assert.ok(typeof args === 'object' && args !== null && !Array.isArray(args))
    assert.deepEqual(toPiCall({ name, arguments: args }), { name, arguments: args })
    const odd = Object.fromEntries(Object.keys(call.arguments).map(key => [key, args]))
    assert.ok(piNamesOf(call.name).includes(toPiCall({ name: call.name, arguments: odd }).name))
  })
})

test("an edit in Pi's shape becomes one native call for each replacement, with either tool", () => {
  const edits = fc.array(object({ oldText: word, newText: text }), { minLength: 1 })
  check(word, edits, fc.constantFrom('edit', 'str_replace_editor'), (path, list, tool) => {
    const made = toDshCalls({ name: 'edit', arguments: { path, edits: list } }, new Set([tool]))
    assert.deepEqual(
      made.map(({ name }) => name),
      list.map(() => tool),
    )
    assert.deepEqual(
      made.map(toPiCall),
      list.map(edit => ({ name: 'edit', arguments: { path, edits: [edit] } })),
    )
    if (list.length > 1) assert.throws(() => rewriteArguments(made[0], { path, edits: list }), /exactly one edit/)
  })
})

test('a literal search matches its text and no more', () => {
  check(fc.string({ unit: fc.constantFrom(...'ab.*+?^$()[]{}|\\-') }), pattern => {
    const [made] = toDshCalls({ name: 'grep', arguments: { pattern, literal: true } }, new Set(['grep']))
    assert.equal(new RegExp(`^${made.arguments.pattern}`, 'u').exec(`${pattern}ab`)[0], pattern)
  })
})
