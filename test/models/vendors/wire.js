// One scripted reply, `{ text, reasoning, signature, call }`, as the server-sent events of each model protocol.

function* anthropicMessages({ text, reasoning, signature, call }, model) {
  const usage = { input_tokens: 11, output_tokens: 0, cache_read_input_tokens: 3 }
  yield { type: 'message_start', message: { id: 'msg_1', role: 'assistant', model, content: [], usage } }
  const blocks = [
    reasoning && [
      { type: 'thinking', thinking: '' },
      { type: 'thinking_delta', thinking: reasoning },
      { type: 'signature_delta', signature },
    ],
    text && [
      { type: 'text', text: '' },
      { type: 'text_delta', text },
    ],
    call && [
      { type: 'tool_use', id: 'toolu_1', name: call.name, input: {} },
      { type: 'input_json_delta', partial_json: JSON.stringify(call.args) },
    ],
  ]
  for (const [index, [block, ...deltas]] of blocks.filter(Boolean).entries()) {
    yield { type: 'content_block_start', index, content_block: block }
    for (const delta of deltas) yield { type: 'content_block_delta', index, delta }
    yield { type: 'content_block_stop', index }
  }
  yield { type: 'message_delta', delta: { stop_reason: call ? 'tool_use' : 'end_turn' }, usage: { output_tokens: 7 } }
  yield { type: 'message_stop' }
}

function* openAiResponses({ text, reasoning, signature, call }) {
  yield { type: 'response.created', response: { id: 'resp_1' } }
  const output = [
    reasoning && {
      type: 'reasoning',
      id: 'rs_1',
      summary: [{ type: 'summary_text', text: reasoning }],
      encrypted_content: signature,
    },
    text && { type: 'message', id: 'msg_1', role: 'assistant', content: [{ type: 'output_text', text }] },
    call && {
      type: 'function_call',
      id: 'fc_1',
      call_id: 'c_1',
      name: call.name,
      arguments: JSON.stringify(call.args),
    },
  ].filter(Boolean)
  for (const [output_index, item] of output.entries()) {
    yield { type: 'response.output_item.added', output_index, item: { ...item, content: [] } }
    if (item.type === 'message') yield { type: 'response.output_text.delta', output_index, delta: text }
    yield { type: 'response.output_item.done', output_index, item }
  }
  const usage = { input_tokens: 14, output_tokens: 7, total_tokens: 21, input_tokens_details: { cached_tokens: 3 } }
  yield { type: 'response.completed', response: { id: 'resp_1', status: 'completed', output, usage } }
}

function* openAiCompletions({ text, reasoning, call }, model) {
  const chunk = choice => ({ id: 'chat_1', model, choices: [{ index: 0, ...choice }] })
  if (reasoning) yield chunk({ delta: { reasoning_content: reasoning } })
  if (text) yield chunk({ delta: { content: text } })
  if (call) {
    const named = { name: call.name, arguments: JSON.stringify(call.args) }
    yield chunk({ delta: { tool_calls: [{ index: 0, id: 'call_1', type: 'function', function: named }] } })
  }
  const usage = { prompt_tokens: 14, completion_tokens: 7, prompt_tokens_details: { cached_tokens: 3 } }
  yield { ...chunk({ delta: {}, finish_reason: call ? 'tool_calls' : 'stop' }), usage }
}

function* piMessages({ text, reasoning, signature, call }) {
  yield { type: 'start' }
  const blocks = [
    reasoning && ['thinking', {}, { content: reasoning, contentSignature: signature }],
    text && ['text', {}, { content: text }],
    call && [
      'toolcall',
      { id: 'call_1', toolName: call.name },
      { toolCall: { type: 'toolCall', id: 'call_1', name: call.name, arguments: call.args } },
    ],
  ]
  for (const [contentIndex, [kind, start, end]] of blocks.filter(Boolean).entries()) {
    yield { type: `${kind}_start`, contentIndex, ...start }
    yield { type: `${kind}_end`, contentIndex, ...end }
  }
  const cost = { input: 0, output: 0, cacheRead: 0, cacheWrite: 0, total: 0 }
  const usage = { input: 11, output: 7, cacheRead: 3, cacheWrite: 0, totalTokens: 21, cost }
  yield { type: 'done', reason: call ? 'toolUse' : 'stop', usage }
}

const PROTOCOLS = { messages: anthropicMessages, responses: openAiResponses, completions: openAiCompletions }

/** The encoder for a request to `path`, if a model is served there. */
export const protocolAt = (host, path) =>
  host + path === 'radius.pi.dev/v1/messages' ? piMessages : PROTOCOLS[path.split('/').at(-1)]
