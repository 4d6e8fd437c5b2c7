/** What the two sides say about models. */
import type { PiAgent } from '../../vendor/types.ts'

/** A session's model, by DSH's route and model id. */
export interface ModelSelection {
  provider: string
  model: string
  thinkingLevel?: PiAgent.ThinkingLevel
}
