/** The user and custom messages of one agent: from DSH's inbox to Pi, and from Pi into DSH's log. */
import { isDeepStrictEqual } from 'node:util'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { UserMessage } from '@deepseek-ai/dsh-llm'
import { PLUGIN, textOf, toDshContent, toPiInput, withForeignBlocks } from '../../convert/messages.ts'
import type { KeyedMessage } from '../../protocol/loop.ts'
import { routeOf } from '../compat/agents.ts'
import {
  fromHost,
  isHostContext,
  isLogged,
  logMessage,
  pluginMessage,
  queuedMessage,
  takesMessage,
  toHostMessage,
} from '../compat/log.ts'
import { withPiCommandName } from '../commands/headless.ts'
import type { Host } from '../main.ts'
import { imagesOf } from '../session/images.ts'

const PLACEHOLDER = 'A Pi package continues the session.'

function readsAsPlaceholder(message: UserMessage): boolean {
  const { source, content } = fromHost(message)
  return source.kind === 'plugin' && source.plugin === PLUGIN && textOf(content) === PLACEHOLDER
}

export class MessageExchange {
  /** What DSH has taken from its inbox for the coming step. */
  claimed: UserMessage[] = []
  private readonly host: Host
  private readonly agent: Agent
  private readonly onRefused: (keys: string[]) => void
  /** Messages that Pi has been given and has not handed back, with the content that it was given. */
  private readonly withPi = new Map<string, { message: UserMessage; content: unknown }>()
  private readonly placeholders = new Set<string>()
  /** Claimed context of DSH's own, which Pi does not see. */
  private hidden: UserMessage[] = []
  /** Pi's messages in the coming step. They wait too: a step that is stopped early may not log them. */
  private entered: string[] = []
  private readonly rejected = new Set<string>()
  /** Pi's messages that may not be in the log yet, oldest first. The side file has them too. */
  private readonly waiting = new Map<string, UserMessage>()
  private appending: Promise<void> = Promise.resolve()

  constructor(host: Host, agent: Agent, onRefused: MessageExchange['onRefused']) {
    this.host = host
    this.agent = agent
    this.onRefused = onRefused
    // A crash, a fork or a reload can leave one behind, and the run that it stood for is gone.
    for (const { id } of this.queued.filter(readsAsPlaceholder)) agent.inbox.remove(id)
  }

  /** A message whose only use is to make DSH take a step. It is never logged. */
  placeholder(): UserMessage {
    const message = pluginMessage(PLACEHOLDER)
    this.placeholders.add(message.id)
    return message
  }

  isPlaceholder({ id }: UserMessage): boolean {
    return this.placeholders.has(id)
  }

  /** Sends a queued message again, which wakes the agent. */
  requeue(message: UserMessage): void {
    const wasPlaceholder = this.placeholders.delete(message.id)
    this.agent.inbox.remove(message.id)
    if (wasPlaceholder) this.placeholders.add(message.id)
    this.agent.followup(message)
  }

  withoutPi(messages: UserMessage[]): UserMessage[] {
    this.claimed = []
    return messages.filter(({ id }) => !this.placeholders.delete(id))
  }

  async forPi(): Promise<KeyedMessage[]> {
    await this.appending
    this.logWaiting()
    const claimed = this.withoutPi(this.claimed)
    // Whatever Pi was waiting to send goes with this step.
    for (const id of this.placeholders) {
      this.placeholders.delete(id)
      this.agent.inbox.remove(id as UserMessage['id'])
    }
    // Context that arrives alone is the reason for the step, so Pi has to see it.
    const hide = !claimed.every(isHostContext)
    this.hidden = hide ? claimed.filter(isHostContext) : []
    const entering: KeyedMessage[] = []
    for (const original of claimed.filter(message => !this.hidden.includes(message))) {
      const message = await toPiInput(
        fromHost(withPiCommandName(this.host, this.agent, original)),
        Date.now(),
        imagesOf(this.host.ctx),
      )
      this.withPi.set(original.id, { message: original, content: message.content })
      entering.push({ key: original.id, message })
    }
    return entering
  }

  /** The messages of a step: Pi's in the place of the `claimed` ones, among what other plugins `decided`. */
  async enter(fromPi: KeyedMessage[], claimed: UserMessage[], decided: UserMessage[]): Promise<UserMessage[]> {
    const replaced = new Set(claimed.map(({ id }) => id))
    for (const { id } of this.hidden.splice(0)) replaced.delete(id)
    await this.appending
    const messages: UserMessage[] = []
    const dropped: string[] = []
    for (const entering of fromPi) {
      // Another plugin may have changed or dropped a claimed message.
      const decision = decided.find(({ id }) => id === entering.key)
      if (decision || !replaced.has(entering.key as UserMessage['id']))
        messages.push(await this.fromPi(entering, decision))
      else dropped.push(entering.key)
    }
    this.refuse(dropped)
    this.entered = messages.map(({ id }) => id)
    for (const message of messages) this.waiting.set(message.id, message)
    const position = Math.max(
      0,
      decided.findIndex(({ id }) => replaced.has(id)),
    )
    return [
      ...decided.slice(0, position),
      ...messages,
      ...decided.slice(position).filter(({ id }) => !replaced.has(id)),
    ]
  }

  /** The messages of a step, behind those that have waited for it. They are no reason for a step by themselves. */
  async afterWaiting(messages: UserMessage[]): Promise<UserMessage[]> {
    await this.appending
    if (messages.length === 0) return messages
    const ids = new Set<string>(messages.map(({ id }) => id))
    return [...this.stillWaiting().filter(({ id }) => !ids.has(id)), ...messages]
  }

  /** Another plugin has refused the step, so its messages stay out of the log when Pi hands them back. */
  reject(fromPi: KeyedMessage[]): void {
    this.refuse(fromPi.map(({ key }) => key))
    this.hidden = []
    this.withPi.clear()
  }

  /** DSH is making the step's request, so it has logged all of the step that it ever will. */
  requested(): void {
    this.refuse(this.entered.splice(0).filter(id => !isLogged(this.agent.session, id)))
  }

  /** The turn is over. Unless a plugin `blocked` it, what its last step failed to log is logged later. */
  ended(blocked: boolean): void {
    this.claimed = []
    const entered = this.entered.splice(0)
    if (blocked) this.refuse(entered)
  }

  /** Logs messages that start no step. With `later`, they wait until the turn is over or Pi joins it. */
  append(fromPi: KeyedMessage[], later: boolean): Promise<void> {
    const appended = this.appending.then(async () => {
      for (const entering of fromPi) {
        const { key } = entering
        const known = this.waiting.has(key) || this.rejected.delete(key) || this.queued.some(({ id }) => id === key)
        if (!known) this.waiting.set(key, await this.fromPi(entering))
      }
      if (!later || this.agent.status === 'idle') this.logWaiting()
    })
    this.appending = appended.catch(error => this.host.reportFailure(error, this.agent.id))
    return this.appending
  }

  logWaiting(): void {
    const { session } = this.agent
    if (this.waiting.size === 0 || !takesMessage(session)) return
    const messages = this.stillWaiting()
    this.waiting.clear()
    for (const message of messages) logMessage(session, message)
  }

  /** Pi has settled without a request. It handled the claimed messages that it did not hand back. */
  logHidden(): void {
    const { agent } = this
    for (const message of this.hidden.splice(0)) {
      if (takesMessage(agent.session)) logMessage(agent.session, message)
      else agent.inject(message)
    }
    this.withPi.clear()
  }

  private get queued(): UserMessage[] {
    return [...this.agent.inbox.nextStep, ...this.agent.inbox.nextTurn]
  }

  private stillWaiting(): UserMessage[] {
    for (const id of this.waiting.keys()) if (isLogged(this.agent.session, id)) this.waiting.delete(id)
    return [...this.waiting.values()]
  }

  private refuse(keys: string[]): void {
    for (const key of keys) {
      this.rejected.add(key)
      this.waiting.delete(key)
    }
    if (keys.length > 0) this.onRefused(keys)
  }

  private async fromPi({ key, message }: KeyedMessage, decided?: UserMessage): Promise<UserMessage> {
    const images = imagesOf(this.host.ctx, routeOf(this.agent))
    const given = this.withPi.get(key)
    this.withPi.delete(key)
    // After a restart, only the log knows what the user sent.
    const original = decided ?? given?.message ?? queuedMessage(this.agent.session, key)
    if (!original) return (await toHostMessage(key, message, images)) as UserMessage
    if (isDeepStrictEqual(message.content, given?.content)) return original
    // DSH has accepted the user's own images for the model that they chose.
    const hadImages = original.content.some(block => block.type === 'image')
    const changed = await toDshContent(message.content, hadImages ? imagesOf(this.host.ctx) : images)
    const content = withForeignBlocks(changed, original.content)
    // Pi gives every prompt a text, also one that is only an attachment.
    const filled = content.filter(block => block.type !== 'text' || block.text !== '')
    return { ...original, content: filled.length > 0 ? filled : content }
  }
}
