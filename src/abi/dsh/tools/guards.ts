/**
 * Takes every tool call of a session, and of its subagents, through Pi's `tool_call` and `tool_result` handlers.
 * Whatever goes wrong on the way denies the call or withholds the result.
 */
import { randomUUID } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { PostToolDecision, PreToolDecision, ToolExecution } from '@deepseek-ai/dsh-tools'
import { textOf } from '../../convert/messages.ts'
import { parseArguments, rewriteArguments, toPiCall } from '../../convert/native-tools.ts'
import { messageOf } from '../../protocol/channel.ts'
import { CODE_TOOL, type Outcome } from '../../protocol/loop.ts'
import { abortable } from '../../common/abortable.ts'
import { onAgentStart, parentOf, routeOf } from '../compat/agents.ts'
import { replaceArguments } from '../compat/seams/arguments.ts'
import { finishInForeground, isShell } from '../compat/shell.ts'
import type { Host } from '../main.ts'
import { imagesOf } from '../session/images.ts'
import type { DshLoop } from '../loop/loop.ts'
import { announceMoves, movedTo } from './directory.ts'
import { type TrackedCall, judged, settle, toPiResult } from './calls.ts'
import { isNestedInPi, isPiTool } from './pi-tool.ts'
import { replaceResult } from './results.ts'

const NOT_ALLOWED = 'DSH did not allow this call'

const CODE_IS_UNGUARDED =
  "a program that the model runs with run_code can read, write and start programs through Node itself, where Pi's guards " +
  "cannot see it. They see only its calls of tools. If you rely on a guard, use DSH's standard preset."

/** The last call of each conversation's batch that Pi was asked about. */
const lastAsked = new WeakMap<DshLoop, TrackedCall>()
/** A subagent can outlive the agents between it and its root, and the root too. */
const guardedBy = new WeakMap<Agent, DshLoop>()

/** The conversation whose guards apply: the agent's own, or that of its nearest ancestor that has one. */
function guardingConversation(host: Host, agent: Agent | undefined): DshLoop | undefined {
  if (!agent) return undefined
  const parent = parentOf(host.ctx, agent)
  const conversation = host.conversations.get(agent.id) ?? guardingConversation(host, parent) ?? guardedBy.get(agent)
  if (conversation) guardedBy.set(agent, conversation)
  return conversation
}

/** DSH reports a refusal only in the order of the calls, and Pi does not go past a call that has no result. */
function settlePrevious(conversation: DshLoop, call: TrackedCall): void {
  const previous = lastAsked.get(conversation)
  lastAsked.set(conversation, call)
  if (!previous || previous.started || !conversation.tools.isBatchSequential) return
  void settle(previous, async () => ({ content: [{ type: 'text', text: NOT_ALLOWED }], isError: true }))
}

/** Resolves to the reason if the call is denied. */
async function judge(host: Host, conversation: DshLoop, exec: ToolExecution): Promise<string | undefined> {
  const expected =
    exec.agent === conversation.agent && !exec.parent ? conversation.takeExpected(exec.callId) : undefined
  const ticket = expected?.ticket
  const running = ticket ? conversation.process : await abortable(conversation.connect(), exec.signal)
  if (!running) return host.setAside.denial(undefined)
  const { id, tools } = conversation
  const call: TrackedCall = { id, channel: running.channel, ticket: ticket ?? randomUUID(), started: false }
  if (ticket) settlePrevious(conversation, call)
  const native = !(ticket ? tools.overrides(exec.name) : isPiTool(host.ctx.tools.get(exec.name, exec.agent)))
  const original = { name: exec.name, arguments: parseArguments(exec.arguments) }
  const shown = native ? toPiCall(original) : original
  const flaw = !ticket && native && tools.flawOf(original)
  if (flaw) return `invalid arguments: ${flaw}`
  judged.set(exec, call)
  const where = () => movedTo(host.ctx, conversation.agent, exec.agent)
  const parentId = exec.parent && exec.rootCallId
  const detached = ticket ? undefined : { id: exec.callId, ...shown, native, parentId, movedTo: where() }
  // A verdict does not outlast the process that gave it.
  const asking =
    (running.alive && expected?.verdict) || running.channel.call.judge(id, { ticket: call.ticket, detached })
  const verdict = await abortable(asking, exec.signal)
  if (!verdict.allowed) {
    call.fromPi = true
    call.outcome = Promise.resolve(verdict.outcome)
    return textOf(verdict.outcome.content)
  }
  call.unchecked = !verdict.checksResult
  if (verdict.name !== shown.name) return `the guards were shown a call of ${verdict.name} in the place of this one`
  if (verdict.movedTo !== where()) return 'the working directory changed after the guards saw this call; repeat it'
  // Pi has allowed the package's tool of that name, which may well be stricter than DSH's.
  if (native && tools.overrides(shown.name)) return `${exec.name} cannot do this here; use the ${shown.name} tool`
  if (!isDeepStrictEqual(verdict.arguments, shown.arguments)) {
    replaceArguments(exec, native ? rewriteArguments(original, verdict.arguments) : verdict.arguments)
  }
  const { timeout } = verdict.arguments
  if (native && isShell(exec.name) && typeof timeout === 'number' && timeout !== shown.arguments.timeout)
    call.timeoutMs = timeout * 1000
  if (exec.name === CODE_TOOL && host.setAside.hasGuards)
    host.report({ severity: 'warning', message: CODE_IS_UNGUARDED }, host.sessionOf(exec.agent)?.id)
  return host.setAside.denial(running)
}

export function installGuards(host: Host): void {
  const { ctx } = host

  onAgentStart(ctx, agent => void guardingConversation(host, agent))
  announceMoves(ctx, (id, to) => host.conversations.get(id)?.process?.channel.tell.sync(id, { movedTo: to }))

  ctx.on(
    'tools/pre-execute',
    async (exec, next): Promise<PreToolDecision> => {
      const conversation = !isNestedInPi(exec) && guardingConversation(host, exec.agent)
      if (!conversation) return next()
      const reason = await judge(host, conversation, exec).catch(error =>
        exec.signal.aborted
          ? 'tool call aborted'
          : `the call was denied, because Pi's guards could not pass it: ${messageOf(error)}`,
      )
      return reason === undefined ? next() : { kind: 'deny', reason }
    },
    { prepend: true },
  )

  // Results are handed to Pi here and not in post-execute, which DSH runs only in the order of the calls.
  ctx.on(
    'tools/execute',
    async (exec, next) => {
      const call = judged.get(exec)
      if (!call) return next()
      // Pi's handlers have had their say on this call, so they would not see its result.
      if (call.outcome) throw new Error(NOT_ALLOWED)
      call.started = true
      const result = call.timeoutMs ? await finishInForeground(ctx, exec, await next(), call.timeoutMs) : await next()
      void settle(call, () => toPiResult(host, exec.name, result))
      return result
    },
    { prepend: true },
  )

  ctx.on('tools/post-execute', async (exec, result, next): Promise<PostToolDecision> => {
    const call = judged.get(exec)
    if (!call || call.informed) return next()
    let outcome: Outcome
    try {
      outcome = await abortable(
        settle(call, () => toPiResult(host, exec.name, result)),
        exec.signal,
      )
    } catch (error) {
      // These errors hold nothing that a tool produced and that Pi has not checked.
      if (result.isError && (!call.started || call.fromPi || result.error.info?.name === 'AbortError')) return next()
      const text = `The result was withheld, because Pi's guards could not check it: ${messageOf(error)}`
      return { kind: 'block', feedback: [{ type: 'text', text }] }
    }
    const decision = await next()
    if (decision.kind === 'block' || (call.given ? !outcome.changed : !outcome.isError)) return decision
    return replaceResult({ exec, result, given: call.given, outcome, decision }, imagesOf(ctx, routeOf(exec.agent)))
  })

  // Some calls end without reaching the listeners above.
  ctx.on('tools/result', (exec, result) => {
    const conversation = exec.agent && !exec.parent ? host.conversations.get(exec.agent.id) : undefined
    let call = judged.get(exec)
    if (result.concludesTurn) conversation?.conclude(call?.given !== undefined)
    const ticket = call ? undefined : conversation?.takeExpected(exec.callId)?.ticket
    if (ticket && conversation?.process)
      call = { id: conversation.id, channel: conversation.process.channel, ticket, started: false }
    if (call) void settle(call, () => toPiResult(host, exec.name, result))
  })
}
