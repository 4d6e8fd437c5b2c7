/** The user and custom messages of one agent: from DSH's inbox to Pi, and from Pi into DSH's log. */
import { isDeepStrictEqual } from 'node:util'
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { UserMessage } from '@deepseek-ai/dsh-llm'
import { toDshContent, toPiInput, withForeignBlocks } from '../../convert/messages.ts'
import type { Entering } from '../../protocol/loop.ts'
import { routeOf } from '../compat/agents.ts'
import { fromHost, isHostContext, logMessage, pluginMessage, toHostMessage } from '../compat/log.ts'
import { withPiCommandName } from '../headless.ts'
import type { Host } from '../host.ts'
import { imagesOf } from '../images.ts'

export class Mail {
  /** What DSH has taken from its inbox for the coming step. */
  claimed: UserMessage[] = []
  private readonly host: Host
  private readonly agent: Agent
  /** Messages that Pi has been given and has not handed back, with the content that it was given. */
  private readonly withPi = new Map<string, { message: UserMessage; content: unknown }>()
  private readonly placeholders = new Set<string>()
  /** Claimed context of DSH's own, which Pi does not see. */
  private hidden: UserMessage[] = []
  private entered = new Set<string>()
  private readonly rejected = new Set<string>()
  /** Messages that arrived from Pi during a turn that it takes no part in. */
  private deferred: UserMessage[] = []
  private appending: Promise<void> = Promise.resolve()

  constructor(host: Host, agent: Agent) {
    this.host = host
    this.agent = agent
  }

  /** A message whose only use is to make DSH take a step. It is never logged. */
  placeholder(): UserMessage {
    const message = pluginMessage('A Pi package continues the session.')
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

  async forPi(): Promise<Entering[]> {
    await this.appending
    this.logDeferred()
    const claimed = this.withoutPi(this.claimed)
    // Whatever Pi was waiting to send goes with this step.
    for (const id of this.placeholders) {
      this.placeholders.delete(id)
      this.agent.inbox.remove(id as UserMessage['id'])
    }
    // Context that arrives alone is the reason for the step, so Pi has to see it.
    const hide = !claimed.every(isHostContext)
    this.hidden = hide ? claimed.filter(isHostContext) : []
    const entering: Entering[] = []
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
  async enter(fromPi: Entering[], claimed: UserMessage[], decided: UserMessage[]): Promise<UserMessage[]> {
    const replaced = new Set(claimed.map(({ id }) => id))
    for (const { id } of this.hidden.splice(0)) replaced.delete(id)
    const messages: UserMessage[] = []
    for (const entering of fromPi) {
      // Another plugin may have changed or dropped a claimed message.
      const decision = decided.find(({ id }) => id === entering.key)
      if (decision || !replaced.has(entering.key as UserMessage['id']))
        messages.push(await this.fromPi(entering, decision))
    }
    this.entered = new Set(messages.map(({ id }) => id))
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

  /** Another plugin has refused the step, so its messages stay out of the log when Pi hands them back. */
  reject(fromPi: Entering[]): void {
    for (const { key } of fromPi) this.rejected.add(key)
    this.hidden = []
    this.withPi.clear()
  }

  /** Logs messages that start no step. With `later`, they wait until the turn is over or Pi joins it. */
  append(fromPi: Entering[], later: boolean): Promise<void> {
    const appended = this.appending.then(async () => {
      for (const entering of fromPi) {
        const logged =
          this.entered.has(entering.key) && this.agent.session.deriveMessages().some(({ id }) => id === entering.key)
        if (!logged && !this.rejected.delete(entering.key)) this.deferred.push(await this.fromPi(entering))
      }
      if (!later || this.agent.status === 'idle') this.logDeferred()
    })
    this.appending = appended.catch(error => this.host.reportFailure(error, this.agent.id))
    return this.appending
  }

  logDeferred(): void {
    for (const message of this.deferred.splice(0)) logMessage(this.agent.session, message)
  }

  /** Pi has settled without a request. It handled the claimed messages that it did not hand back. */
  logHidden(): void {
    for (const message of this.hidden.splice(0)) logMessage(this.agent.session, message)
    this.withPi.clear()
  }

  private async fromPi({ key, message }: Entering, decided?: UserMessage): Promise<UserMessage> {
    const images = imagesOf(this.host.ctx, routeOf(this.agent))
    const given = this.withPi.get(key)
    this.withPi.delete(key)
    if (!given) return (await toHostMessage(key, message, images)) as UserMessage
    const original = decided ?? given.message
    if (isDeepStrictEqual(message.content, given.content)) return original
    // DSH has accepted the user's own images for the model that they chose.
    const hadImages = original.content.some(block => block.type === 'image')
    const changed = await toDshContent(message.content, hadImages ? imagesOf(this.host.ctx) : images)
    return { ...original, content: withForeignBlocks(changed, original.content) }
  }
}
