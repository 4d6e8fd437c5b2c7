// A case with one prompt: headless DSH against Pi's print mode.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { createWorld } from '../rig/index.js'
import { compare } from './compare.js'
import { observe } from './observe.js'

export const RECORDER = join(import.meta.dirname, 'recorder.js')

/** The events that only tell of a run. A handler for any other makes the plugin use one more seam. */
export const RUN_EVENTS = [
  'input',
  'before_agent_start',
  'agent_start',
  'turn_start',
  'message_start',
  'tool_execution_start',
  'tool_execution_update',
  'tool_call',
  'tool_result',
  'tool_execution_end',
  'turn_end',
  'agent_end',
  'agent_settled',
]

/** The text of a function as an expression, also when it was written as a method. */
export const sourceOf = extension => String(extension).replace(/^(async )?extension\(/, '$1function (')

/** Runs one prompt in headless DSH and in Pi's print mode, and asserts that both did the same. */
export async function conform(
  t,
  { extension, prompt = 'go', events = RUN_EVENTS, differs, code = 0, steady = String, ...options },
) {
  const world = await createWorld(t, {
    ...options,
    packages: [RECORDER, ...(options.packages ?? [])],
    extensions: { ...options.extensions, ...(extension && { 'case.js': `export default ${sourceOf(extension)}\n` }) },
    env: { TRACE_EVENTS: events.join(), ...options.env },
  })
  const [dsh, pi] = await Promise.all([world.dsh(prompt), world.pi(prompt)])
  assert.equal(pi.code, code, `Pi: ${pi.stderr}`)
  assert.equal(dsh.code, code, `DSH: ${dsh.stderr}`)
  const seen = (sandbox, { requests }) => JSON.parse(steady(JSON.stringify(observe(sandbox, requests))))
  return compare(
    { ...dsh, world, seen: seen(world, dsh) },
    { ...pi, world: pi.oracle, seen: seen(pi.oracle, pi) },
    differs,
  )
}
