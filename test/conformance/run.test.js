import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call } from '../rig/index.js'
import { conform, covers, native, NATIVE_TOOLS, RUN_EVENTS } from './index.js'

test('a run emits the events of Pi, in its order and with its payloads', async t => {
  covers('pi.on', 'event:agent_start', 'event:agent_end', 'event:agent_settled', 'event:turn_start', 'event:turn_end')
  covers('event:message_start', 'event:tool_execution_start', 'event:tool_execution_update', 'event:tool_execution_end')
  const run = await conform(t, {
    events: [...RUN_EVENTS, 'message_end', 'context', 'agent_before_settle'],
    extension: pi =>
      pi.registerTool({
        name: 'echo',
        description: 'Repeats a word',
        parameters: { type: 'object', properties: { word: { type: 'string' } } },
        async execute(_id, { word }, _signal, onUpdate) {
          onUpdate({ content: [{ type: 'text', text: 'halfway' }] })
          return { content: [{ type: 'text', text: word }], details: { length: word.length } }
        },
      }),
    script: [
      { reasoning: 'Think.', text: 'First the tool.', ...call('echo', { word: 'hi' }) },
      native('write', { path: 'a.txt', content: 'A' }),
      'The end.',
    ],
    differs: NATIVE_TOOLS,
  })
  assert.deepEqual(run.files, { 'a.txt': 'A' })
  assert.deepEqual(run.events('agent_end')[0].messages.at(-1).content, [{ type: 'text', text: 'The end.' }])
  assert.equal(
    run.same(({ stdout }) => stdout),
    'The end.\n',
  )
  assert.equal(run.dsh.stderr, '')
})
