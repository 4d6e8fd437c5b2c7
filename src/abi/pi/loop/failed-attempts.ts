/**
 * Shows `message_end` handlers each failed attempt at a request, as Pi does, so that they have a say in whether DSH tries
 * again. Pi's loop itself hears only of the failure that ends the turn, and then they are not asked a second time.
 */
import type { LlmFailure } from '@deepseek-ai/dsh-llm'
import { reach } from '../../../vendor/members.ts'
import type { Pi, PiAgent, PiAi } from '../../../vendor/types.ts'
import { toFailure } from '../models/failures.ts'
import type { Answer } from './answer.ts'

export class FailedAttempts {
  private readonly session: Pi.AgentSession
  /** What the handlers made of the last failed attempt. */
  private last: { replacement: PiAgent.AgentMessage | undefined } | undefined
  private readonly original: Pick<Pi.ExtensionRunner, 'emit' | 'emitMessageEnd'>

  constructor(session: Pi.AgentSession) {
    this.session = session
    const runner = reach('ExtensionRunner', session.extensionRunner)
    const { emit, emitMessageEnd } = (this.original = {
      emit: runner.emit.bind(runner),
      emitMessageEnd: runner.emitMessageEnd.bind(runner),
    })
    const wasShown = (message: PiAgent.AgentMessage): boolean =>
      this.last !== undefined && message.role === 'assistant' && message.stopReason === 'error'
    runner.emit = (async event =>
      event.type === 'message_start' && wasShown(event.message) ? undefined : emit(event)) as typeof emit
    runner.emitMessageEnd = async event => {
      const [shown, { replacement } = { replacement: undefined }] = [wasShown(event.message), this.last]
      if (event.message.role === 'assistant') this.last = undefined
      return shown ? replacement : emitMessageEnd(event)
    }
  }

  /** The failure that DSH should act on. */
  async review(answer: Answer, failure: LlmFailure): Promise<LlmFailure> {
    const message: PiAi.AssistantMessage = { ...answer.message, stopReason: 'error', errorMessage: failure.message }
    if (!answer.started) await this.original.emit({ type: 'message_start', message })
    const replacement = await this.original.emitMessageEnd({ type: 'message_end', message })
    this.last = { replacement }
    // A handler may also have changed the message in place.
    const changed = replacement?.role === 'assistant' ? replacement : message
    if (!changed.errorMessage || changed.errorMessage === failure.message) return failure
    return toFailure(changed, this.session.model?.provider ?? changed.provider, [])
  }
}
