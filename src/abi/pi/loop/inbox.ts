/** Carries user and custom messages between DSH's inbox and Pi's session, so that each is logged once on both sides. */
import { randomUUID } from 'node:crypto'
import type { Pi, PiAgent } from '../../../vendor/types.ts'
import { textOf } from '../../convert/messages.ts'
import type { Entering } from '../../protocol/loop.ts'

export class Inbox {
  /** Messages that Pi has recorded and DSH has yet to log. */
  outgoing: Entering[] = []
  private readonly session: Pi.AgentSession
  /** The keys of claimed messages, by the content array that Pi will store. */
  private readonly keys = new WeakMap<object, string>()
  private promptKey: string | undefined
  private lastSteered: PiAgent.AgentMessage | undefined

  constructor(session: Pi.AgentSession) {
    this.session = session
    const steer = session.agent.steer.bind(session.agent)
    session.agent.steer = message => steer((this.lastSteered = message))
  }

  /** Gives Pi a message from DSH. Resolves when Pi has handled it, queued it or begun a run with it. */
  admit({ key, message }: Entering, mayStartRun: boolean): Promise<void> {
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
            resolve()
          },
        })
        .catch(reject)
    })
  }

  /** Records a new entry if it is a user or custom message, and returns its key. */
  record(entry: Pi.SessionEntry): string | undefined {
    let entering: Entering
    if (entry.type === 'custom_message') {
      const { customType, content, display } = entry
      const key = (typeof content === 'object' && this.keys.get(content)) || randomUUID()
      entering = { key, message: { role: 'custom', customType, content, display, timestamp: Date.now() } }
    } else if (entry.type === 'message' && entry.message.role === 'user') {
      entering = { key: this.keys.get(entry.message) ?? this.promptKey ?? randomUUID(), message: entry.message }
      if (entering.key === this.promptKey) this.promptKey = undefined
    } else return undefined
    this.outgoing.push(entering)
    return entering.key
  }
}
