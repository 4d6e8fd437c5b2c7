/** Drives Pi's loop from the steps of one DSH agent. `protocol/loop.ts` describes the exchange. */
import { addAbortListener } from 'node:events'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent, PreStepDecision } from '@deepseek-ai/dsh-agent'
import type { GenerateOptions, LlmCallConfig, StreamChunk, UserMessage } from '@deepseek-ai/dsh-llm'
import type { TurnEndReason } from '@deepseek-ai/dsh-session'
import type { PromptAssembly } from '@deepseek-ai/dsh-system-prompt'
import { eventsOf, pluginMessage } from '../compat/log.ts'
import type { KeyedMessage, HostState, Plan, RequestPlan, Verdict } from '../../protocol/loop.ts'
import { abortable } from '../../common/abortable.ts'
import { renderPrompt } from '../compat/port/imports.ts'
import { hostCommandIn } from '../commands/headless.ts'
import type { Host } from '../main.ts'
import { applyModel } from '../models/index.ts'
import type { ExtensionProcess } from '../process/process.ts'
import { MessageExchange } from './messages.ts'
import { HostStateReader } from './host-state.ts'
import { relay } from './answer.ts'
import { ToolSet } from '../tools/tool-set.ts'

/** A call in an answer, which Pi's loop knows under `ticket`. */
interface ExpectedCall {
  callId: string
  ticket: string
  verdict: Promise<Verdict>
}

/** What lasts for one DSH turn. */
interface Turn {
  signal: AbortSignal
  stopListening: Disposable
  plan?: Plan
  hostPrompt: string
  request?: { step: number; plan: RequestPlan }
  /** The calls in the last answer that DSH has not started. */
  expected: ExpectedCall[]
  /** Whether DSH will make another request whatever Pi says. */
  continues: boolean
  concludedByDsh: boolean
  /** Hands Pi what it lacks of an answer that was cut off. */
  sendRest?: () => void
  /** What `betweenSteps` has started. */
  work?: Promise<unknown>
}

export class DshLoop {
  readonly id: string
  readonly agent: Agent
  readonly tools: ToolSet
  readonly mail: MessageExchange
  /** Resolves when the process can be used, starting one if need be. */
  readonly connect: () => Promise<ExtensionProcess | undefined>
  /** The process whose loop follows the current turn. */
  process: ExtensionProcess | undefined
  /** Whether DSH is between two steps and waits for Pi. */
  advancing = false
  private readonly host: Host
  private readonly mirror: HostStateReader
  private turn: Turn | undefined
  private stalled = false
  /** Pi's part of the last turn, which may outlast DSH's. */
  private ending: Promise<void> | undefined

  /** `ctx` is the agent's scope. */
  constructor(host: Host, agent: Agent, ctx: Context, connect: DshLoop['connect']) {
    this.host = host
    this.agent = agent
    this.id = agent.id
    this.connect = connect
    this.tools = new ToolSet(host, agent, ctx)
    this.mail = new MessageExchange(host, agent, keys => this.process?.channel.tell.refused(this.id, keys))
    this.mirror = new HostStateReader(host, agent, this.tools)
    host.conversations.set(this.id, this)
  }

  dispose(): void {
    if (this.host.conversations.get(this.id) === this) this.host.conversations.delete(this.id)
  }

  /** DSH's whole state, for a loop that is starting. */
  async restart(): Promise<HostState> {
    this.mirror.forget()
    return this.mirror.changes(await this.mirror.assemble())
  }

  /** Brings Pi's getters up to date outside a turn. */
  async refresh(running: ExtensionProcess): Promise<void> {
    if (this.turn) return
    this.tools.forgetNatives()
    await running.channel.call.sync(this.id, await this.mirror.changes(await this.mirror.assemble()))
  }

  /** Replaces DSH's assembly for a step. Pi's handlers have to run here, because later the tools are fixed. */
  async assemble(signal: AbortSignal): Promise<PromptAssembly> {
    const turn = this.turn?.signal === signal ? this.turn : this.begin(signal)
    turn.plan = undefined
    const running = await abortable(this.connect(), signal)
    let assembly = await this.mirror.assemble(signal)
    if (!running || hostCommandIn(this.host, this.agent, this.mail.claimed)) return assembly
    const plan = await this.advance(turn, running, assembly)
    if (plan?.activeTools) assembly = await this.mirror.assemble(signal)
    if (plan?.next !== 'request') return assembly
    turn.hostPrompt = renderPrompt(assembly)
    const tools = assembly.tools.filter(({ name }) => !this.tools.hides(name))
    const prompt = plan.system.join(turn.hostPrompt)
    if (prompt === turn.hostPrompt) return { ...assembly, tools }
    // A section is a template. A variable's value is not.
    const sections = [{ name: 'pi2dsh', text: '{{pi_prompt}}' }]
    return { ...assembly, tools, sections, variables: { ...assembly.variables, pi_prompt: prompt } }
  }

  async preStep(payload: { messages: UserMessage[] }, next: () => Promise<PreStepDecision>): Promise<PreStepDecision> {
    const { turn } = this
    const plan = turn?.plan
    if (!turn || !plan) {
      const decision = await next()
      if (decision.kind !== 'enter') return decision
      return { ...decision, messages: await this.mail.afterWaiting(this.mail.withoutPi(decision.messages)) }
    }
    if (plan.next === 'settled') {
      await this.settled(plan)
      return { kind: 'enter', messages: [] }
    }
    const decision = await next()
    if (decision.kind === 'reject') {
      this.mail.reject(plan.messages)
      return decision
    }
    const messages = await this.mail.enter(plan.messages, payload.messages, decision.messages)
    // DSH takes a step with no message for the end of the turn.
    if (messages.length === 0 && !turn.continues) messages.push(pluginMessage('Continue.'))
    return { ...decision, messages: await this.mail.afterWaiting(messages) }
  }

  async request(position: { turn: number; step: number }, proposed: LlmCallConfig): Promise<LlmCallConfig> {
    const { turn, process: running } = this
    if (turn?.plan?.next !== 'request' || !running) return proposed
    // A retry sends the same request.
    if (turn.request?.step !== position.step) {
      const asking = running.channel.call.request(this.id, `${position.turn}.${position.step}`)
      const plan = await this.unlessGone(running, abortable(asking, turn.signal))
      turn.request = plan && { step: position.step, plan }
    }
    return turn.request ? applyModel(this.host, this.agent, proposed) : proposed
  }

  stream(options: GenerateOptions, next: () => AsyncIterable<StreamChunk>): AsyncIterable<StreamChunk> {
    const { turn, process: running } = this
    if (!turn || options.signal !== turn.signal) return next()
    this.mail.requested()
    turn.continues = turn.concludedByDsh = false
    // Pi has ended the run where DSH has no way to stop, so the model is not asked.
    if (turn.plan?.next === 'settled') return silence()
    if (!turn.plan || !turn.request || !running) {
      // Pi does not see this answer. If DSH takes another step, a new process has to join it.
      turn.continues = true
      return next()
    }
    const { plan } = turn.request
    const system = plan.system.join(turn.hostPrompt)
    const onCut = (send: () => void): void => void (turn.sendRest = send)
    return relay({
      host: this.host,
      conversation: this,
      channel: running.channel,
      plan,
      system,
      options,
      next,
      onCut,
    })
  }

  /** Pi's loop runs its guards as soon as it has the answer, so the verdicts are fetched while DSH logs that. */
  expectCalls(tickets: [callId: string, ticket: string][]): void {
    const { turn, process: running } = this
    if (!turn || !running) return
    turn.continues = tickets.length > 0
    turn.expected = tickets.map(([callId, ticket]) => {
      const verdict = running.channel.call.judge(this.id, { ticket })
      // Whoever takes the call hears of a failure.
      verdict.catch(() => {})
      return { callId, ticket, verdict }
    })
  }

  takeExpected(callId: string): ExpectedCall | undefined {
    const index = this.turn?.expected.findIndex(call => call.callId === callId) ?? -1
    return index < 0 ? undefined : this.turn!.expected.splice(index, 1)[0]
  }

  conclude(byDsh: boolean): void {
    if (!this.turn) return
    this.turn.continues = false
    this.turn.concludedByDsh ||= byDsh
  }

  /** DSH has nothing more to do in this turn. Pi may have. */
  async stopping(): Promise<void> {
    const { turn, process: running } = this
    if (turn?.plan?.next !== 'request' || !running?.alive) return
    const plan = await this.advance(turn, running, undefined)
    if (plan?.next === 'request') this.agent.steer(this.mail.placeholder())
    else if (plan) await this.settled(plan)
  }

  ended(reason: TurnEndReason): void {
    const { turn, process: running } = this
    turn?.stopListening[Symbol.dispose]()
    this.turn = undefined
    this.stalled = reason.kind === 'completed'
    this.mail.ended(reason.kind === 'blocked')
    if (!turn || !running || turn.plan?.next === 'settled') return
    turn.sendRest?.()
    const message = reason.kind === 'error' ? reason.error.message : `DSH ended the turn (${reason.kind})`
    const failure = { aborted: reason.kind === 'aborted', message }
    const ending = running.channel.call
      .end(this.id, failure)
      .catch(() => {})
      .finally(() => this.ending === ending && (this.ending = undefined))
    this.ending = ending
  }

  /** Keeps the agent from counting as done, which would end a headless run, while Pi's handlers still work. */
  idle(): void {
    const { agent, ending } = this
    this.mail.logWaiting()
    if (!ending && !agent.inbox.nextTurn[0]) return
    try {
      const held = agent.runMaintenance(async () => {
        await ending
        // After a turn without a step, DSH leaves queued prompts waiting until another one arrives.
        const last = this.stalled && agent.inbox.nextTurn.at(-1)
        if (last) this.mail.requeue(last)
      })
      held.catch(error => this.host.reportFailure(error, this.id))
    } catch {
      // Something else holds the agent already.
    }
  }

  /** Runs `work` while DSH waits for Pi. The turn outlasts it even on Stop: DSH refuses a log in which the two cross. */
  async betweenSteps<T>(work: (signal: AbortSignal) => Promise<T>): Promise<T> {
    const { turn } = this
    if (!turn || !this.advancing) throw new Error('the turn has ended')
    const started = work(turn.signal)
    turn.work = Promise.allSettled([turn.work, started])
    return started
  }

  wake(running: ExtensionProcess): void {
    this.process = running
    this.agent.followup(this.mail.placeholder())
  }

  append(entering: KeyedMessage): Promise<void> {
    return this.mail.append([entering], this.turn !== undefined)
  }

  private begin(signal: AbortSignal): Turn {
    this.tools.forgetNatives()
    const stopListening = addAbortListener(signal, () => {
      this.turn?.sendRest?.()
      this.process?.channel.tell.interrupt(this.id)
    })
    // After an edit of the YAML, the first turn seen here may be half done, with results that the model has yet to get.
    const last =
      !this.process && eventsOf(this.agent.session).findLast(({ type }) => /^(turn\/start|tool\/result)$/.test(type))
    const continues = last ? last.type === 'tool/result' : false
    return (this.turn = { signal, stopListening, hostPrompt: '', expected: [], continues, concludedByDsh: false })
  }

  private async advance(
    turn: Turn,
    running: ExtensionProcess,
    assembly: PromptAssembly | undefined,
  ): Promise<Plan | undefined> {
    if (this.ending) await abortable(this.ending, turn.signal)
    this.process = running
    const input = {
      host: assembly ? await this.mirror.changes(assembly) : {},
      claimed: await this.mail.forPi(),
      concluded: turn.concludedByDsh,
      required: turn.continues,
    }
    this.advancing = true
    try {
      turn.plan = await this.unlessGone(running, abortable(running.channel.call.advance(this.id, input), turn.signal))
    } finally {
      this.advancing = false
      await turn.work
    }
    if (turn.plan?.activeTools) this.tools.apply(turn.plan.activeTools)
    return turn.plan
  }

  private async settled(plan: Plan & { next: 'settled' }): Promise<void> {
    await this.mail.append(plan.messages, false)
    this.mail.logHidden()
    if (plan.aborted) this.agent.cancel({ kind: 'hook', reason: 'A Pi package aborted the run' }, { keepInbox: true })
    if (plan.failure) throw new Error(plan.failure)
  }

  /** The step goes on without Pi when its process has ended. Its tool calls are denied. */
  private async unlessGone<T>(running: ExtensionProcess, work: Promise<T>): Promise<T | undefined> {
    try {
      return await work
    } catch (error) {
      if (running.alive) throw error
      return undefined
    }
  }
}

async function* silence(): AsyncIterable<StreamChunk> {
  yield { type: 'finish', reason: { kind: 'stop' } }
}
