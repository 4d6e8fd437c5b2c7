// The differences that a comparison may ignore. Each is named after the `differs` row that tells users of it.
import { isDshContext } from '../rig/index.js'

/** A copy of `value` in which `change` has replaced each object, from the leaves up. */
export const deep = (value, change) =>
  JSON.parse(JSON.stringify(value), (_key, inner) =>
    inner && typeof inner === 'object' && !Array.isArray(inner) ? change(inner) : inner,
  )

export const without = (object, ...keys) =>
  Object.fromEntries(Object.entries(object).filter(([key]) => !keys.includes(key)))

const mapMessages = (seen, change) => ({ ...seen, conversations: seen.conversations.map(list => list.flatMap(change)) })

const NATIVE = /^(bash|read|write|edit|grep|find|glob|str_replace_editor)$/

/** These hold for every run. */
export const EVERYWHERE = {
  'event:before_agent_start': seen => ({
    ...seen,
    trace: deep(seen.trace, object => {
      if (object.role === 'system') return { role: 'system' }
      return without(object, 'systemPrompt', 'systemPromptOptions', 'contextEntries')
    }),
  }),
  'event:context': seen =>
    mapMessages(seen, message => (message.role === 'user' && isDshContext(message.text) ? [] : message)),
  'event:message_end': seen => ({
    ...seen,
    trace: deep(seen.trace, object =>
      without(object, 'responseId', 'rawStopReason', 'thinkingSignature', 'reasoning', 'cacheWrite1h'),
    ),
  }),
}

/** A case asks for these by name. */
export const ON_REQUEST = {
  /** The model calls a native tool in its host's own form. */
  'event:tool_call': seen =>
    mapMessages(seen, message =>
      message.calls
        ? { ...message, calls: message.calls.map(call => (NATIVE.test(call.name) ? call.id : call)) }
        : message,
    ),
  /** A native tool words its result in its own way. */
  'event:tool_result': seen => {
    const ran = seen.conversations.flat().flatMap(({ calls = [] }) => calls)
    const ids = new Set(ran.flatMap(call => (typeof call === 'string' ? call : NATIVE.test(call.name) ? call.id : [])))
    const trace = deep(seen.trace, object =>
      NATIVE.test(object.toolName) ? without(object, 'content', 'details', 'structuredContent', 'result') : object,
    )
    return mapMessages({ ...seen, trace }, message => (ids.has(message.id) ? without(message, 'text') : message))
  },
  'event:tool_execution_update': seen => ({
    ...seen,
    trace: seen.trace.filter(event => event.type !== 'tool_execution_update' || !NATIVE.test(event.toolName)),
  }),
}

/** The three differences of a native tool that runs. */
export const NATIVE_TOOLS = Object.keys(ON_REQUEST)
