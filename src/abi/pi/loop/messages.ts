/** Carries user and custom messages between DSH's inbox and Pi's session, so that each is logged once on both sides. */
import { randomUUID } from 'node:crypto'
import type { Pi, PiAgent } from '../../../vendor/types.ts'
import { textOf } from '../../convert/messages.ts'
import type { KeyedMessage } from '../../protocol/loop.ts'
import { inputOf } from '../session/log-mirror.ts'

export class MessageExchange {
  /** Messages that Pi has recorded and DSH has yet to log. */
  outgoing: KeyedMessage[] = []
  private readonly session: Pi.AgentSession
  /** The keys of claimed messages, by the content array that Pi will store. */
  private readonly keys = new WeakMap<object, string>()
  private promptKey: string | undefined
  private admitting: Promise<unknown> | undefined
  private lastSteered: PiAgent.AgentMessage | undefined

  constructor(session: Pi.AgentSession) {
    this.session = session
    const steer = session.agent.steer.bind(session.agent)
    session.agent.steer = message => steer((this.lastSteered = message))
    // The message that starts a run may not be the last one, and Pi looks for the others right after this event.
    session.agent.subscribe(async event => void (event.type === 'agent_start' && (await this.admitting)))
  }

  /** Gives Pi the messages of a step, except those for which `runsCommand`. */
  admit(claimed: KeyedMessage[], interrupted: AbortSignal, runsCommand: (line: string) => boolean): Promise<void> {
    const admitted = (async () => {
      for (const entering of claimed) {
        const { message } = entering
        if (interrupted.aborted || (message.role === 'user' && runsCommand(textOf(message.content)))) continue
        await this.admitOne(entering, entering === claimed.at(-1), interrupted)
      }
    })()
    this.admitting = admitted.catch(() => {})
    return admitted
  }

  /** Resolves when Pi has handled the message, queued it or begun a run with it. */
  private admitOne({ key, message }: KeyedMessage, mayStartRun: boolean, interrupted: AbortSignal): Promise<void> {
    const { session } = this
    return new Promise((resolve, reject) => {
      if (message.role === 'custom') {
        if (typeof message.content !== 'string') this.keys.set(message.content, key)
        session.sendCustomMessage(message, session.isStreaming ? {} : { triggerTurn: mayStartRun }).catch(reject)
        return resolve()
      }
      const images = typeof message.content === 'string' ? [] : message.content.filter(part => part.type === 'image')
      session
        .prompt(textOf(message.content), {
          images: images.length > 0 ? images : undefined,
          streamingBehavior: 'steer',
          preflightResult: state => {
            if (state === 'started') this.promptKey = key
            if (state === 'queued' && this.lastSteered) this.keys.set(this.lastSteered, key)
            // The turn was cancelled during an `input` handler, when Pi had no run to abort.
            if (interrupted.aborted && state === 'started') void session.abort()
            if (interrupted.aborted && state === 'queued') session.clearQueue()
            resolve()
          },
        })
        // Pi reports no state for a prompt that it puts off until `agent_settled` is over.
        .then(resolve, reject)
    })
  }

  /** Records a new entry if it is a user or custom message, and returns its key. */
  record(entry: Pi.SessionEntry): string | undefined {
    const message = inputOf(entry)
    if (!message) return undefined
    const known =
      message.role === 'user'
        ? (this.keys.get(message) ?? this.promptKey)
        : typeof message.content === 'object' && this.keys.get(message.content)
    const key = known || randomUUID()
    if (key === this.promptKey) this.promptKey = undefined
    this.outgoing.push({ key, message })
    return key
  }
}
