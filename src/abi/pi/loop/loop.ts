/** Makes a real Pi `AgentSession` follow a DSH agent. `protocol/loop.ts` describes the exchange. */
import { addAbortListener } from 'node:events'
import { internalsOf } from '../../../vendor/internals.ts'
import { piAi } from '../../../vendor/pi.ts'
import type { Pi, PiAgent, PiAi } from '../../../vendor/types.ts'
import { messageOf } from '../../protocol/channel.ts'
import {
  type Advance,
  callIdOf,
  type HostState,
  type ActiveTools,
  type Plan,
  type PromptParts,
  type RequestPlan,
} from '../../protocol/loop.ts'
import { startCommand } from '../commands/commands.ts'
import type { PiHost } from '../host.ts'
import { adoptModel } from '../models/index.ts'
import { Answer } from './answer.ts'
import { Calls } from '../tools/calls.ts'
import { MessageExchange } from './messages.ts'
import type { LogMirror, Stamp } from '../session/log-mirror.ts'
import { NativeTools } from '../tools/native-tools.ts'
import { Pace, type Stop } from './pace.ts'
import { HostPrompt } from './prompt.ts'

export class PiLoop {
  readonly id: string
  readonly session: Pi.AgentSession
  readonly mirror: LogMirror
  readonly natives: NativeTools
  readonly calls: Calls
  answer: Answer | undefined
  /** How many messages wait in DSH's inbox. */
  queued = 0
  /** Whether a package holds the session itself, and so can see and change things without a handler. */
  heldByPackage = false
  /** Whether `advance` is running, which means that DSH is between two steps. */
  advancing = false

  private readonly host: PiHost
  private readonly inbox: MessageExchange
  /** Absent for a session that has a system prompt of its own. */
  private prompt: HostPrompt | undefined
  private interruption = new AbortController()
  private readonly pace = new Pace()
  /** Whether DSH has a turn open for this loop. */
  private driven = false
  private concluded = false
  private requested: PromiseWithResolvers<RequestPlan> | undefined
  private expectsStream = false
  private answerKey: string | undefined
  /** Why DSH's turn failed, until Pi's loop has been given it as an answer. */
  private failure: string | undefined
  private planned = 0
  private sentTools = ''

  constructor(host: PiHost, id: string, session: Pi.AgentSession, mirror: LogMirror) {
    this.host = host
    this.id = id
    this.session = session
    this.mirror = mirror
    this.natives = new NativeTools(host, id, session)
    this.calls = new Calls(
      session,
      this.natives,
      () => this.heldByPackage || this.handles('tool_result', 'tool_execution_end'),
    )
    this.inbox = new MessageExchange(session)
    mirror.stamp = entry => this.stamp(entry)
    this.patchSession()
    this.patchAgent()
    host.loops.set(id, this)
  }

  /** Aborts when the user cancels the turn or the session ends. Dialogs and overlays close on it. */
  get interrupted(): AbortSignal {
    return this.interruption.signal
  }

  async sync({ prompt, tools, model, movedTo }: HostState): Promise<void> {
    if (movedTo !== undefined) this.calls.directory.follow(movedTo)
    if (tools) this.natives.set(tools)
    if (prompt !== undefined) (this.prompt ??= new HostPrompt(this.session)).set(prompt)
    if (model) await adoptModel(this.session, model)
  }

  /** The tools, unless they are as DSH last got them. The caller must pass them on. */
  changedTools(): ActiveTools | undefined {
    const activeTools = this.natives.activeTools()
    const json = JSON.stringify(activeTools)
    if (json === this.sentTools) return undefined
    this.sentTools = json
    return activeTools
  }

  /** Keeps DSH's turn open until `work` is done. */
  track<T>(work: Promise<T>): Promise<T> {
    return this.pace.track(work)
  }

  async advance({ host, claimed, concluded, required }: Advance): Promise<Plan> {
    const { interrupted, pace, session } = this
    const { agent } = session
    const { steeringMode } = agent
    const answerBefore = this.lastAnswer()
    const joining = !this.driven
    let failure: string | undefined
    this.driven = this.advancing = true
    this.concluded = concluded
    try {
      this.calls.abandon('DSH did not run this call')
      await pace.stopped()
      await this.sync(host)
      if (required && joining && !pace.at && claimed.length === 0) claimed = [restartNotice()]
      // DSH delivers everything that it claimed in one step.
      if (claimed.length > 1) agent.steeringMode = 'all'
      await this.inbox.admit(claimed, interrupted, line => {
        const command = startCommand(this.host, session, line)
        if (command) void this.track(command.catch(error => (failure = messageOf(error))))
        return command !== undefined
      })
      await pace.nextRequestOrRest()
    } finally {
      agent.steeringMode = steeringMode
      this.advancing = false
    }
    // After a cancel, what this plan would have carried has to stay for the next one. DSH does still wait for it when a
    // command has replaced the session.
    if (this.host.loops.get(this.id) === this) interrupted.throwIfAborted()
    const changes = { activeTools: this.changedTools(), messages: [...this.inbox.outgoing] }
    if (pace.at) {
      this.planned = changes.messages.length
      return { next: 'request', system: this.splitPrompt(session.systemPrompt), ...changes }
    }
    this.driven = false
    this.inbox.outgoing = []
    const answer = this.lastAnswer()
    // A handler has declared an answer failed that DSH took for a good one.
    if (required && !joining && answer?.stopReason === 'error') failure ??= answer.errorMessage
    return {
      next: 'settled',
      aborted: answer !== answerBefore && answer?.stopReason === 'aborted',
      failure,
      ...changes,
    }
  }

  async request(key: string): Promise<RequestPlan> {
    this.answerKey = key
    this.inbox.outgoing.splice(0, this.planned)
    this.planned = 0
    const requested = (this.requested = Promise.withResolvers())
    this.pace.release()
    const plan = await Promise.race([requested.promise, this.pace.stopped()])
    if (!plan) throw new Error(this.lastAnswer()?.errorMessage ?? 'pi2dsh: the run ended before its request')
    return plan
  }

  interrupt(): void {
    this.driven = false
    // A plan may be on its way to DSH, which will drop it.
    this.sentTools = ''
    this.interruption.abort()
    this.interruption = new AbortController()
    this.session.clearQueue()
    void this.session.abort()
  }

  async end(failure: { aborted: boolean; message: string } | undefined): Promise<void> {
    const unfinished = this.driven
    this.driven = false
    this.calls.abandon(failure?.aborted ? 'Operation aborted' : 'DSH did not run this call')
    if (unfinished && this.session.isStreaming) {
      const message = failure?.message ?? 'DSH ended the turn'
      if (!this.answer?.fail('error', message)) this.failure = message
      this.pace.release()
    }
    this.flush()
    await this.pace.nextRequestOrRest()
    this.failure = undefined
  }

  dispose(): void {
    this.interrupt()
    this.calls.abandon('Operation aborted')
    if (this.host.loops.get(this.id) === this) this.host.loops.delete(this.id)
  }

  private async pause(at: Stop, signal: AbortSignal | undefined): Promise<void> {
    if (signal?.aborted || this.failure !== undefined || (at === 'turn-end' && !this.driven)) return
    if (!this.driven) this.host.channel.tell.wake(this.id)
    await this.pace.hold(at, signal)
  }

  private patchSession(): void {
    const { session } = this
    const prompt = session.prompt.bind(session)
    const send = session.sendCustomMessage.bind(session)
    session.prompt = (...args) => this.track(prompt(...args))
    session.sendCustomMessage = (...args) => this.track(send(...args))
    // DSH checks credentials, retries and compacts.
    Object.assign(internalsOf(session), {
      _validateModelAndAuth: async () => {},
      _isRetryableError: () => false,
      _checkCompaction: async () => false,
      _exceedsCompactionThreshold: () => false,
    })
    const pending = (): number =>
      session.getSteeringMessages().length + session.getFollowUpMessages().length + this.queued
    Object.defineProperty(session, 'pendingMessageCount', { get: pending })
  }

  private patchAgent(): void {
    const { agent } = this.session
    const { prepareRequest, transformContext, streamFunction, finishTurn } = agent
    agent.prepareRequest = async (request, signal) => {
      await this.pause('request', signal)
      const update = await prepareRequest?.(request, signal)
      const context = update?.context ?? request.context
      this.expectsStream = true
      return { ...update, context: { ...context, tools: this.calls.open(context.tools ?? []) } }
    }
    // Pi copies the whole conversation for its context handlers even when there are none.
    agent.transformContext = async (messages, signal) =>
      transformContext && this.handles('context', 'context_with_system') ? transformContext(messages, signal) : messages
    agent.streamFunction = (model, context, options) =>
      this.expectsStream ? this.stream(model, context.messages, options) : streamFunction(model, context, options)
    agent.finishTurn = async (turn, signal) => {
      this.calls.close()
      if (turn.message.stopReason !== 'error') await this.pause('turn-end', signal)
      const decision = await finishTurn?.(turn, signal)
      return decision ?? (this.concluded && !agent.hasQueuedMessages() ? { action: 'end' } : undefined)
    }
    agent.subscribe((event, signal) => {
      // A run that fails inside Pi's loop ends without storing its answer.
      if (event.type === 'agent_end' || (event.type === 'message_end' && event.message === this.answer?.message))
        this.answer?.markStored()
      if (event.type === 'agent_start') {
        addAbortListener(signal, () => this.driven && !this.advancing && this.host.channel.tell.cancel(this.id))
      }
    })
  }

  private stream(
    model: PiAi.Model<PiAi.Api>,
    messages: PiAi.Message[],
    options: PiAi.SimpleStreamOptions = {},
  ): PiAi.AssistantMessageEventStream {
    const answer = (this.answer = new Answer(model))
    const { requested, failure } = this
    this.requested = this.failure = undefined
    this.expectsStream = this.concluded = false
    if (!requested) this.answerKey = undefined
    if (failure !== undefined) answer.fail('error', failure)
    if (options.signal) answer.abortOn(options.signal)
    if (!answer.done) requested?.resolve(this.planRequest(messages))
    return answer.stream
  }

  private planRequest(messages: PiAi.Message[]): RequestPlan {
    const transformed = this.handles('context', 'context_with_system')
    return {
      system: this.splitPrompt(transformed ? piAi.getCurrentSystemPrompt(messages) : this.session.systemPrompt),
      rewrite: transformed || this.mirror.diverged ? this.mirror.rewrite(messages) : undefined,
      hooks: {
        deltas: this.heldByPackage || this.handles('message_update'),
        messageEnd: this.handles('message_end'),
        payload: this.handles('before_provider_request'),
        headers: this.handles('before_provider_headers'),
        response: this.handles('after_provider_response'),
        streamEvents: this.handles('provider_stream_event'),
      },
    }
  }

  private stamp(entry: Pi.SessionEntry): Stamp {
    const key = this.inbox.record(entry)
    // Without a run, nothing will carry the message to DSH.
    if (key && !this.driven) queueMicrotask(() => this.driven || this.pace.at || this.flushUnlessStarting())
    if (key) return { dsh: key }
    if (entry.type !== 'message' || !this.answerKey) return {}
    const { message } = entry
    if (message === this.answer?.message) return { dsh: this.answerKey }
    if (message.role !== 'toolResult' || !this.session.isStreaming) return {}
    const dsh = `${this.answerKey}/${callIdOf(message.toolCallId)}`
    return { dsh, ...(this.calls.edited(message) && { dshEdited: true }) }
  }

  private flushUnlessStarting(): void {
    if (!this.session.isStreaming) this.flush()
    else void this.pace.stopped().then(() => this.driven || this.pace.at || this.flush())
  }

  private flush(): void {
    this.planned = 0
    for (const entering of this.inbox.outgoing.splice(0)) this.host.channel.tell.append(this.id, entering)
  }

  private handles(...events: Pi.ExtensionEvent['type'][]): boolean {
    return events.some(event => this.session.extensionRunner.hasHandlers(event))
  }

  private splitPrompt(text: string): PromptParts {
    return this.prompt?.split(text) ?? [text]
  }

  private lastAnswer(): PiAi.AssistantMessage | undefined {
    return this.session.messages.findLast((message: PiAgent.AgentMessage) => message.role === 'assistant')
  }
}

/** Starts a run when DSH is in the middle of a turn that this process has not seen. */
function restartNotice(): Advance['claimed'][number] {
  const content = [{ type: 'text' as const, text: 'The Pi extensions were restarted. Go on with the task.' }]
  return {
    key: crypto.randomUUID(),
    message: { role: 'custom', customType: 'pi2dsh', content, display: true, timestamp: Date.now() },
  }
}
