/** Listing and running tools. Later releases replace `schemas` with `getAll`, and run calls only in batches. */
import type { ToolSchema } from '@deepseek-ai/dsh-llm'
import type { ToolExecution, ToolExecutionInput, ToolExecutionResult, ToolRuntime } from '@deepseek-ai/dsh-tools'

interface BatchRuntime {
  getAll(scope: object | undefined): readonly ToolSchema[]
  execute(batch: object): Promise<{ results: readonly { result: ToolExecutionResult }[] }>
}

const asBatch = (tools: ToolRuntime): BatchRuntime | undefined =>
  'getAll' in tools ? (tools as unknown as BatchRuntime) : undefined

export function listTools(tools: ToolRuntime, scope: object | undefined): ToolSchema[] {
  const all = asBatch(tools)?.getAll(scope) ?? tools.schemas(scope)
  return all.map(({ name, description, parameters }) => ({ name, description, parameters }))
}

/** Runs a call that the tool behind `caller` makes. */
export async function executeNested(
  tools: ToolRuntime,
  caller: ToolExecution,
  call: Pick<ToolExecutionInput, 'callId' | 'name' | 'arguments' | 'signal'>,
): Promise<ToolExecutionResult> {
  const { agent, rootCallId, token, toolSet } = caller as ToolExecution & { toolSet?: object }
  const batch = asBatch(tools)
  // Code Mode refuses a call that has no parent.
  if (!batch) return tools.execute({ ...call, agent, rootCallId, parent: token })
  // A batch has no place for a parent. A tool with a condition runs only with the `toolSet` of its step.
  const calls = [{ type: 'tool-call', id: call.callId, name: call.name, arguments: JSON.stringify(call.arguments) }]
  return (await batch.execute({ calls, agent, toolSet, signal: call.signal })).results[0]!.result
}
