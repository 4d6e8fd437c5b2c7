/** Listing and running tools. Later releases replace `schemas` with `getAll`, and run calls only in batches. */
import type { ToolSchema } from '@deepseek-ai/dsh-llm'
import type { ToolExecutionInput, ToolExecutionResult, ToolRuntime } from '@deepseek-ai/dsh-tools'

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

export async function executeTool(tools: ToolRuntime, call: ToolExecutionInput): Promise<ToolExecutionResult> {
  const batch = asBatch(tools)
  if (!batch) return tools.execute(call)
  const { callId: id, name, agent, signal } = call
  const calls = [{ type: 'tool-call', id, name, arguments: JSON.stringify(call.arguments) }]
  return (await batch.execute({ calls, agent, signal })).results[0]!.result
}
