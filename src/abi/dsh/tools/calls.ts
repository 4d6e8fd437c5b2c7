/** What is known of each tool call that Pi has been asked about. */
import type { ToolExecution, ToolExecutionResult } from '@deepseek-ai/dsh-tools'
import { toPiContent } from '../../convert/messages.ts'
import type { Arguments, CallRef, Outcome, ShellEnv, ToolResult } from '../../protocol/loop.ts'
import { commandFailed, isShell } from '../compat/shell.ts'
import { imagesOf } from '../session/images.ts'
import type { ExtensionProcess } from '../process/process.ts'
import type { Context } from '@deepseek-ai/cordis'

export interface TrackedCall {
  /** The session whose Pi loop has the call. */
  id: string
  channel: ExtensionProcess['channel']
  ref: CallRef
  /** The arguments as the model gave them. */
  asked?: Arguments
  /** Whether DSH has begun to run it. */
  started: boolean
  env?: ShellEnv
  /** The time limit that a handler gave to a command. */
  timeoutMs?: number
  /** What Pi was given as the result, unless the result came from Pi. */
  given?: ToolResult
  /** Whether the result came from Pi, as a refusal or from a package's tool. */
  fromPi?: boolean
  /** Whether no handler looks at the result. */
  unchecked?: boolean
  /** Whether Pi has been told the result, and has no say in it. */
  toldOnly?: boolean
  outcome?: Promise<Outcome>
}

export const trackedCalls = new WeakMap<Readonly<ToolExecution>, TrackedCall>()

export async function toPiResult(ctx: Context, name: string, result: ToolExecutionResult): Promise<ToolResult> {
  return {
    content: await toPiContent(result.content, imagesOf(ctx)),
    isError: result.isError || (isShell(name) && commandFailed(result)),
  }
}

function sendResult(call: TrackedCall, given: ToolResult): Outcome | Promise<Outcome> {
  const { channel, id, ref } = call
  call.given = given
  // Pi resizes images, with or without a handler.
  if (!call.unchecked || given.content.some(part => part.type === 'image'))
    return channel.call.checkResult(id, ref, given)
  call.toldOnly = true
  channel.tell.tellResult(id, ref, given)
  return { ...given, changed: false, concludes: false }
}

/** Gives Pi the result of a call, unless it has one already. */
export function giveResult(call: TrackedCall, result: () => Promise<ToolResult>): Promise<Outcome> {
  call.outcome ??= result().then(given => sendResult(call, given))
  call.outcome.catch(() => {})
  return call.outcome
}
