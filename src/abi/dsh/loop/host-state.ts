/** Reads the state of a DSH agent that Pi's getters show, and reports what has changed. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { AssembleContext, PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import type { HostState } from '../../protocol/loop.ts'
import { renderPrompt } from '../compat/port/imports.ts'
import type { Selections } from '../models/selections.ts'
import { movedTo } from '../tools/directory.ts'
import type { ToolSet } from '../tools/tool-set.ts'
import type { Context } from '@deepseek-ai/cordis'

const ours = new WeakSet<AssembleContext>()

/** Whether an assembly was asked for by the plugin, and so is to be left as DSH makes it. */
export const isOwnAssembly = (context: AssembleContext): boolean => ours.has(context)

export class HostStateReader {
  private readonly ctx: Context
  private readonly selections: Selections
  private readonly agent: Agent
  private readonly tools: ToolSet
  private sent: HostState = {}

  constructor(ctx: Context, agent: Agent, tools: ToolSet, selections: Selections) {
    this.ctx = ctx
    this.selections = selections
    this.agent = agent
    this.tools = tools
  }

  /** DSH's own prompt and tool list for the agent. A listener's `next` lacks a fixed persona, which DSH applies last. */
  assemble(signal?: AbortSignal): Promise<PromptAssembly> {
    const context = { agent: this.agent, scope: this.agent, ...(signal && { signal }) }
    ours.add(context)
    return this.ctx.systemPrompt.assemble(context)
  }

  forget(): void {
    this.sent = {}
  }

  async changes(assembly: PromptAssembly): Promise<HostState> {
    const { sent } = this
    const now = {
      prompt: renderPrompt(assembly),
      tools: this.tools.piSpecs,
      model: await this.selections.current(this.agent, assembly.variables),
    }
    this.sent = now
    return {
      prompt: now.prompt === sent.prompt ? undefined : now.prompt,
      tools: now.tools === sent.tools ? undefined : now.tools,
      model: JSON.stringify(now.model) === JSON.stringify(sent.model) ? undefined : now.model,
      movedTo: movedTo(this.ctx, this.agent),
    }
  }
}
