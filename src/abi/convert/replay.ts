/**
 * What DSH's blocks have no place for in a Pi answer: signatures, response ids, costs. It travels as the replay state
 * of the DSH message, which DSH stores and hands back to the adapter that made it.
 */
import type { ReplayEnvelope } from '@deepseek-ai/dsh-llm'
import type { PiAi } from '../../vendor/types.ts'

const FORMAT = { kind: 'pi2dsh', version: 1 } as const

/** DSH holds these itself. Diagnostics are dropped, since they quote requests. */
const MESSAGE_FIELDS = ['role', 'content', 'timestamp', 'stopReason', 'errorMessage', 'diagnostics', 'durationMs']
const PART_FIELDS = ['text', 'thinking', 'id', 'name', 'arguments', 'argumentsError']

const without = (value: object, fields: string[]): object =>
  Object.fromEntries(Object.entries(value).filter(([key, field]) => field !== undefined && !fields.includes(key)))

export function toReplay(message: PiAi.AssistantMessage): ReplayEnvelope {
  return {
    response: { ...FORMAT, message: without(message, MESSAGE_FIELDS) },
    blocks: message.content.map(part => without(part, PART_FIELDS)),
  }
}

/** Puts the fields back into `message`. State of another adapter or version, or for other content, is ignored. */
export function applyReplay(message: PiAi.AssistantMessage, state: unknown): void {
  const { response, blocks } = (state ?? {}) as {
    response?: { kind?: unknown; version?: unknown; message?: object }
    blocks?: ({ type?: unknown } | null)[]
  }
  if (response?.kind !== FORMAT.kind || response.version !== FORMAT.version) return
  Object.assign(message, without(response.message ?? {}, MESSAGE_FIELDS))
  const { content } = message
  if (blocks?.length !== content.length || content.some((part, index) => part.type !== blocks[index]?.type)) return
  content.forEach((part, index) => Object.assign(part, without(blocks[index]!, PART_FIELDS)))
}
