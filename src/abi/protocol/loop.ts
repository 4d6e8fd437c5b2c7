/**
 * The calls that keep Pi's agent loop in step with DSH's.
 *
 * DSH drives. Pi's real loop runs beside it, and waits at two points: before each request, and after each turn's tools.
 * It takes the model's answer and the results of native tools from DSH, so Pi's own code emits every event.
 */
import type { StreamChunk, ToolCallBlock } from '@deepseek-ai/dsh-llm'
import type { PiAi } from '../../vendor/types.ts'
import type { CustomMessage } from './api.ts'
import type { ModelSelection } from './models.ts'

export type Content = (PiAi.TextContent | PiAi.ImageContent)[]
export type Arguments = Record<string, unknown>

/** Code Mode's only tool. DSH does not let it be turned off. */
export const CODE_TOOL = 'run_code'

export interface ToolSpec {
  name: string
  description: string
  parameters: Record<string, unknown>
}

/** The folder that an agent works in, or null while that is the one in which the Pi session began. */
export type MovedTo = string | null

/** DSH's state that Pi's synchronous getters read. A field is left out while it has not changed. */
export interface HostState {
  prompt?: string
  /** DSH's own tools, under Pi's names. */
  tools?: ToolSpec[]
  model?: ModelSelection
  movedTo?: MovedTo
}

/** The tools that the model should have. */
export interface ActiveTools {
  /** Tools that run in the extension process. */
  own: (ToolSpec & { sequential: boolean; hidden: boolean; package?: string })[]
  /** Pi's names of the native tools that are active and not overridden. */
  native: string[]
}

/** A message that goes into DSH's log. `key` is its message id there. */
export interface KeyedMessage {
  key: string
  message: PiAi.UserMessage | CustomMessage
}

export interface Advance {
  host: HostState
  /** What DSH took from its inbox for this step. */
  claimed: KeyedMessage[]
  /** A native tool ended the turn, so tool results alone are no reason to go on. */
  concluded: boolean
  /** DSH is going to make a request in any case. */
  required: boolean
}

/** A system prompt, as the pieces to put around DSH's own prompt. `['', '']` leaves that prompt as it is. */
export type PromptParts = string[]

export type Plan = { messages: KeyedMessage[]; activeTools?: ActiveTools } & (
  { next: 'request'; system: PromptParts } | { next: 'settled'; aborted: boolean; failure?: string }
)

/** The conversation as Pi wants it sent: DSH's messages by key, and changed ones in full. */
export interface ContextRewrite {
  /** `replaces` is the key of the message that a changed one was made from. */
  items: ({ key: string } | { message: PiAi.Message; replaces?: string })[]
  /** Keys that Pi knows and left out. DSH keeps the messages that Pi never saw. */
  dropped: string[]
}

export interface RequestPlan {
  system: PromptParts
  rewrite?: ContextRewrite
  /** Which optional seams have a handler. */
  hooks: Record<'deltas' | 'messageEnd' | 'payload' | 'headers' | 'response' | 'streamEvents', boolean>
}

/** Some providers give several calls of an answer one id. Pi knows each later one by a ticket made from it. */
export const repeatTicket = (callId: string, position: number): string => `${callId}#again${position}`
export const callIdOf = (ticket: string): string => ticket.replace(/#again\d+$/, '')

/** A call in an answer, as Pi gets it. With `argumentsError`, Pi refuses it before any guard. */
export type ShownCall = ToolCallBlock & { argumentsError?: string }

export interface ToolCall {
  /** Names this call in later messages. For a call in the model's last answer, it is the call's id. */
  ticket: string
  /** Set for a call that Pi's loop does not know: from Code Mode, a subagent or another plugin. */
  detached?: { id: string; name: string; arguments: Arguments; native: boolean; parentId?: string; movedTo: MovedTo }
}

export interface NestedCall {
  id: string
  name: string
  arguments: Arguments
  /** The ticket of the call whose tool makes this one. */
  caller?: string
}

export interface ToolResult {
  content: Content
  isError: boolean
  structuredContent?: unknown
}

export interface Outcome extends ToolResult {
  /** A handler changed the result that DSH gave. */
  changed: boolean
  /** This was the last call of its batch, and every one asked to end the run. */
  concludes: boolean
}

/**
 * `arguments` are the ones to run with, after preparation and the guards. `checksResult` says whether a handler could
 * change the result. `movedTo` is where the guards took the call to run.
 */
export type Verdict =
  | { allowed: true; name: string; arguments: Arguments; checksResult: boolean; movedTo: MovedTo }
  | { allowed: false; outcome: Outcome }

export interface HttpRequest {
  headers: Record<string, string | null>
  payload: unknown
}

declare module './api.ts' {
  interface PiApi {
    sync(id: string, host: HostState): void
    /** Lets Pi run until it wants a request or has settled. */
    advance(id: string, input: Advance): Plan
    /** Runs Pi's context hooks. `key` names the answer that is about to come. */
    request(id: string, key: string): RequestPlan
    /** Hands over part of the answer. `restart` begins a new attempt. */
    feed(id: string, chunks: StreamChunk[], restart: boolean): void
    /** Hands over the rest of the answer, and returns its content if `message_end` replaced it. */
    finish(id: string, chunks: StreamChunk[]): PiAi.AssistantMessage['content'] | undefined
    /** DSH's turn has been cancelled. */
    interrupt(id: string): void
    /** DSH's turn is over. Returns when Pi has settled or has asked for another turn. */
    end(id: string, failure: { aborted: boolean; message: string } | undefined): void
    /** Another plugin has kept these messages from the model. */
    refused(id: string, keys: string[]): void
    /** How many messages wait in DSH's inbox. */
    queued(id: string, count: number): void
    judge(id: string, call: ToolCall): Verdict
    /** Runs an allowed tool of the extension process. */
    run(id: string, ticket: string, signal: AbortSignal): Outcome
    /** Gives the result of an allowed call that DSH ran or refused itself. */
    settle(id: string, ticket: string, result: ToolResult): Outcome
    /** Like `settle`, for a result that DSH logs without waiting for Pi. */
    inform(id: string, ticket: string, result: ToolResult): void
    httpRequest(id: string, request: HttpRequest): HttpRequest
    httpResponse(id: string, status: number, headers: Record<string, string>): void
    httpEvent(id: string, data: unknown): void
  }

  interface DshApi {
    /** Pi has started a run by itself and waits for a turn. */
    wake(id: string): void
    cancel(id: string): void
    /** Logs a message that starts no run, as soon as the log can take it, unless DSH has it already. */
    append(id: string, message: KeyedMessage): void
    /** Runs a native tool for `ctx.executeTool`; Pi's guards have already seen the call. */
    runNative(id: string, call: NestedCall, signal: AbortSignal): ToolResult
  }
}
