/**
 * Takes every tool call of a session, and of its subagents, through Pi's `tool_call` and `tool_result` handlers.
 * Whatever goes wrong on the way denies the call or withholds the result.
 */
import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { CallId, ContentBlock } from '@deepseek-ai/dsh-llm'
import type {
  JsonValue,
  PostToolDecision,
  PreToolDecision,
  ToolDefinition,
  ToolExecution,
  ToolExecutionResult,
} from '@deepseek-ai/dsh-tools'
import { textOf, toDshContent, toPiContent } from '../../convert/messages.ts'
import { type NamedCall, parseArguments, rewriteArguments, toDshCalls, toPiCall } from '../../convert/native-tools.ts'
import { messageOf } from '../../protocol/channel.ts'
import type { Loadout, Outcome, ToolResult } from '../../protocol/loop.ts'
import { abortable } from '../abortable.ts'
import { replaceArguments } from '../compat/arguments.ts'
import { markAsRead } from '../compat/observation.ts'
import type { Host } from '../host.ts'
import { imagesOf } from '../images.ts'
import type { ExtensionProcess } from '../process.ts'
import type { Conversation } from './conversation.ts'
import { replaceResult } from './results.ts'

/** A call that Pi has been asked about. */
interface Judged {
  conversation: Conversation
  channel: ExtensionProcess['channel']
  ticket: string
  /** Whether DSH has begun to run it. */
  started: boolean
  /** What Pi was given as the result, unless the result came from Pi. */
  given?: ToolResult
  outcome?: Promise<Outcome>
}

const judged = new WeakMap<object, Judged>()
const piTools = new WeakSet<ToolDefinition>()
/** Calls that a Pi tool makes through `ctx.executeTool`, which Pi has judged already. */
const nestedInPi = new Set<string>()

const failure = (text: string): ToolResult => ({ content: [{ type: 'text', text }], isError: true })

const routeOf = (agent: Agent | undefined) => agent?.session.requestHeader()?.config ?? agent?.options

export function definePiTool(
  host: Host,
  { name, description, parameters, sequential }: Loadout['own'][number],
): ToolDefinition {
  const definition: ToolDefinition = {
    name,
    description,
    parameters,
    output: { schema: {}, render: (_args, value) => (value as unknown as { content: ContentBlock[] }).content },
    isConcurrencySafe: () => !sequential,
    async execute(args, exec) {
      const call = judged.get(exec)
      if (!call) throw new Error(`${name} belongs to a Pi package that is not running`)
      call.outcome = call.channel.call.run(call.conversation.id, call.ticket, exec.signal)
      const { content, isError, structuredContent, concludes } = await call.outcome
      if (isError) throw new Error(textOf(content))
      if (concludes) exec.concludeTurn()
      if (name === 'read') await markAsRead(host.ctx, exec, String(parseArguments(args).path))
      const blocks = await toDshContent(content, imagesOf(host.ctx, routeOf(exec.agent)))
      return {
        content: blocks,
        ...(structuredContent !== undefined && { structuredContent: structuredContent as JsonValue }),
      }
    },
  }
  piTools.add(definition)
  return definition
}

async function toPiResult(host: Host, name: string, result: ToolExecutionResult): Promise<ToolResult> {
  // DSH reports a command that failed as a call that worked.
  const exitCode =
    name === 'bash' || name === 'pwsh' ? (result.value as { exitCode?: unknown } | undefined)?.exitCode : undefined
  return {
    content: await toPiContent(result.content, imagesOf(host.ctx)),
    isError: result.isError || (exitCode !== undefined && exitCode !== 0),
  }
}

function settle(call: Judged, result: ToolResult | Promise<ToolResult>): Promise<Outcome> {
  call.outcome ??= Promise.resolve(result).then(given =>
    call.channel.call.settle(call.conversation.id, call.ticket, (call.given = given)),
  )
  call.outcome.catch(() => {})
  return call.outcome
}

/** The conversation whose guards apply: the agent's own, or that of its nearest ancestor that has one. */
function guardingConversation(host: Host, agent: Agent | undefined): Conversation | undefined {
  while (agent && !host.conversations.has(agent.id)) {
    const { origin, parentSession } = agent.session.header
    agent = origin === 'subagent' && parentSession ? host.ctx.agents.get(parentSession) : undefined
  }
  return agent && host.conversations.get(agent.id)
}

export async function runNative(
  host: Host,
  conversation: Conversation,
  call: NamedCall & { id: string },
  signal: AbortSignal,
): Promise<ToolResult> {
  const { agent, tools } = conversation
  const total: ToolResult = { content: [], isError: false }
  for (const { name, arguments: args } of toDshCalls(call, tools.nativeNames)) {
    const callId = `${call.id}:${randomUUID()}` as CallId
    nestedInPi.add(callId)
    try {
      const result = await toPiResult(
        host,
        name,
        await host.ctx.tools.execute({ callId, name, arguments: args, agent, signal }),
      )
      total.content.push(...result.content)
      if (result.isError) return { ...total, isError: true }
    } finally {
      nestedInPi.delete(callId)
    }
  }
  return total
}

export function installGuards(host: Host): void {
  const { ctx } = host
  /** The last call of each conversation's batch that Pi allowed. */
  const lastAllowed = new WeakMap<Conversation, Judged>()

  async function judge(conversation: Conversation, exec: ToolExecution): Promise<PreToolDecision | undefined> {
    const ticket = exec.agent === conversation.agent && !exec.parent ? conversation.takeTicket(exec.callId) : undefined
    const running = ticket ? conversation.process : await conversation.connect()
    if (!running)
      return { kind: 'deny', reason: 'the Pi packages that guard this session are not running; /pi says why' }
    const call: Judged = { conversation, channel: running.channel, ticket: ticket ?? randomUUID(), started: false }
    if (ticket) {
      // DSH refused the previous call, and reports that only in order. Pi may need to hear it before it goes on.
      const previous = lastAllowed.get(conversation)
      if (previous && !previous.started) void settle(previous, failure('DSH did not allow this call'))
      lastAllowed.set(conversation, call)
    }
    judged.set(exec, call)

    const definition = ctx.tools.get(exec.name, exec.agent)
    const native = !definition || !piTools.has(definition)
    const original = { name: exec.name, arguments: parseArguments(exec.arguments) }
    const shown = native ? toPiCall(original) : original
    const detached = ticket
      ? undefined
      : { id: exec.callId, ...shown, native, parentId: exec.parent && exec.rootCallId }
    const verdict = await abortable(
      running.channel.call.judge(conversation.id, { ticket: call.ticket, detached }),
      exec.signal,
    )
    if (!verdict.allowed) {
      call.outcome = Promise.resolve(verdict.outcome)
      return { kind: 'deny', reason: textOf(verdict.outcome.content) }
    }
    if (!isDeepStrictEqual(verdict.arguments, shown.arguments)) {
      replaceArguments(exec, native ? rewriteArguments(original, verdict.arguments) : verdict.arguments)
    }
    return undefined
  }

  ctx.on(
    'tools/pre-execute',
    async (exec, next) => {
      const conversation = !nestedInPi.has(exec.callId) && guardingConversation(host, exec.agent)
      if (!conversation) return next()
      const denial = await judge(conversation, exec).catch((error): PreToolDecision => ({
        kind: 'deny',
        reason: `the call was denied, because Pi's guards could not pass it: ${messageOf(error)}`,
      }))
      return denial ?? next()
    },
    { prepend: true },
  )

  // Results are handed to Pi here and not in post-execute, which DSH runs only in the order of the calls.
  ctx.on(
    'tools/execute',
    async (exec, next) => {
      const call = judged.get(exec)
      if (!call) return next()
      call.started = true
      const result = await next()
      void settle(call, toPiResult(host, exec.name, result))
      return result
    },
    { prepend: true },
  )

  ctx.on('tools/post-execute', async (exec, result, next): Promise<PostToolDecision> => {
    const call = judged.get(exec)
    if (!call) return next()
    let outcome: Outcome
    try {
      outcome = await abortable(settle(call, toPiResult(host, exec.name, result)), exec.signal)
    } catch (error) {
      if (result.isError && (!call.started || !call.given)) return next()
      return {
        kind: 'block',
        feedback: [
          {
            type: 'text',
            text: `The result was withheld, because Pi's guards could not check it: ${messageOf(error)}`,
          },
        ],
      }
    }
    const decision = await next()
    if (decision.kind === 'block' || (call.given ? !outcome.changed : !outcome.isError)) return decision
    return replaceResult({ exec, result, given: call.given, outcome, decision }, imagesOf(ctx, routeOf(exec.agent)))
  })

  // Some calls end without reaching the listeners above.
  ctx.on('tools/result', (exec, result) => {
    const conversation = exec.agent && !exec.parent ? host.conversations.get(exec.agent.id) : undefined
    if (result.concludesTurn) conversation?.conclude(judged.get(exec)?.given !== undefined)
    let call = judged.get(exec)
    const ticket = call ? undefined : conversation?.takeTicket(exec.callId)
    if (ticket && conversation?.process)
      call = { conversation, channel: conversation.process.channel, ticket, started: false }
    if (call && !call.outcome) void settle(call, toPiResult(host, exec.name, result))
  })
}
