/** Applies what Pi's context handlers did to the messages of a request. */
import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { ContentBlock, Message, ToolCallBlock } from '@deepseek-ai/dsh-llm'
import { type Images, toDshMessage } from '../../convert/messages.ts'
import { parseArguments, rewriteArguments, toDshCalls } from '../../convert/native-tools.ts'
import type { ContextRewrite } from '../../protocol/loop.ts'
import { eventsOf, keyOf, messageOfEvent } from '../compat/log.ts'
import type { ToolSet } from './tool-set.ts'
import type { Conversation } from './conversation.ts'

/** A block of an answer that Pi changed, with a native call back under DSH's name and arguments. */
export function restoreCall(block: ContentBlock, originals: readonly ToolCallBlock[], tools: ToolSet): ContentBlock {
  if (block.type !== 'tool-call') return block
  const changed = { name: block.name, arguments: parseArguments(block.arguments) }
  const original = originals.findLast(({ id }) => id === block.id)
  const call = original && { name: original.name, arguments: parseArguments(original.arguments) }
  const shown = call && tools.toPi(call)
  if (original && isDeepStrictEqual(shown, changed)) return original
  if (tools.loadout?.own.some(({ name }) => name === block.name)) return block
  if (call && shown?.name === block.name) {
    return { ...block, name: call.name, arguments: JSON.stringify(rewriteArguments(call, changed.arguments)) }
  }
  const [first] = toDshCalls(changed, tools.nativeNames)
  return { ...block, name: first!.name, arguments: JSON.stringify(first!.arguments) }
}

/** The messages to send, or nothing when they are the ones that DSH built. */
export async function rewriteMessages(
  conversation: Conversation,
  original: readonly Message[],
  { items, dropped }: ContextRewrite,
  images: Images,
): Promise<Message[] | undefined> {
  const keys = new Map<string, string | undefined>()
  for (const event of eventsOf(conversation.agent.session)) {
    const message = messageOfEvent(event)
    if (message) keys.set(message.id, keyOf(event))
  }
  const byKey = new Map(original.map(message => [keys.get(message.id), message]))
  const calls = original.flatMap(({ content }) => content.filter(block => block.type === 'tool-call'))

  // A message that Pi never saw stays behind the nearest message before it that Pi kept.
  const kept = new Set(items.flatMap(item => ('key' in item ? [item.key] : [])))
  const known = new Set([...kept, ...dropped])
  const unseenAfter = new Map<string | undefined, Message[]>()
  let anchor: string | undefined
  for (const message of original) {
    const key = keys.get(message.id)
    if (key && kept.has(key)) anchor = key
    else if (!key || !known.has(key)) unseenAfter.set(anchor, [...(unseenAfter.get(anchor) ?? []), message])
  }

  const messages: Message[] = []
  const waiting = unseenAfter.get(undefined) ?? []
  for (const item of items) {
    let message = 'key' in item ? byKey.get(item.key) : undefined
    if ('message' in item && item.message.role !== 'system') {
      message = await toDshMessage(randomUUID(), item.message, images)
      message = { ...message, content: message.content.map(block => restoreCall(block, calls, conversation.tools)) }
    }
    if (!message) continue
    // Nothing may come between a call and its result.
    if (message.source.kind !== 'tool') messages.push(...waiting.splice(0))
    messages.push(message)
    if ('key' in item) waiting.push(...(unseenAfter.get(item.key) ?? []))
  }
  messages.push(...waiting)
  return messages.length === original.length && messages.every((message, index) => message === original[index])
    ? undefined
    : messages
}
