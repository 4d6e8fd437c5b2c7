// Holds what DSH did against what Pi did.
import assert from 'node:assert/strict'
import { capabilities } from '../../src/abi/protocol/capabilities/index.ts'
import { EVERYWHERE, ON_REQUEST } from './differences.js'

function masksOf(differs) {
  const asked = differs.flatMap(entry =>
    typeof entry === 'string' ? [[entry, ON_REQUEST[entry]]] : Object.entries(entry),
  )
  return [...Object.entries(EVERYWHERE), ...asked].map(([row, mask]) => {
    assert.equal(capabilities[row]?.status, 'differs', `a difference is allowed only where "${row}" is a differs row`)
    assert.ok(mask, `differences.js has nothing for "${row}"; pass { '${row}': seen => seen }`)
    return mask
  })
}

const label = event =>
  [event.type, event.label ?? event.step ?? event.toolName ?? event.message?.role ?? ''].join(' ').trim()

/** Each run has `seen`, from `observe`. Returns the runs, with ways to check more. */
export function compare(dsh, pi, differs = []) {
  const masks = masksOf(differs)
  const [actual, expected] = [dsh, pi].map(run => masks.reduce((seen, mask) => mask(seen, run), run.seen))
  // The outline comes first, because a missing event makes the full difference unreadable.
  assert.deepEqual(actual.trace.map(label), expected.trace.map(label))
  for (const [index, event] of actual.trace.entries()) assert.deepEqual(event, expected.trace[index])
  assert.deepEqual(actual.conversations, expected.conversations)
  assert.deepEqual(actual.files, expected.files)
  return {
    dsh,
    pi,
    ...actual,
    /** The values that the extension gave to `note` under this label. */
    notes: name =>
      actual.trace.filter(event => event.type === 'note' && event.label === name).map(event => event.value),
    events: type => actual.trace.filter(event => event.type === type),
    /** What `pick` finds in a run, after checking that it finds the same in both. */
    same(pick) {
      assert.deepEqual(pick(dsh), pick(pi))
      return pick(dsh)
    },
  }
}
