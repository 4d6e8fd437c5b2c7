/** The calls that replace a session and that compact one. */
import type { Pi } from '../../vendor/types.ts'

export type SessionTarget =
  | { reason: 'new' }
  /** `keys` name the messages to keep. DSH's log may lack some of them. */
  | { reason: 'fork'; keys: string[] }
  | { reason: 'resume'; id: string }

export type CompactionReason = Pi.SessionCompactEvent['reason']

export interface CompactionRequest {
  reason: CompactionReason
  /** The keys of the messages that DSH is about to summarize. */
  shadowed: string[]
}

export type CompactionChoice = { cancel: true } | { summary: string } | { instructions?: string }

declare module './api.ts' {
  interface PiApi {
    /** Opens the session that `createSession` named, in the process that asked for it. */
    reopen(session: SessionInfo): Contributions
    beforeCompact(id: string, request: CompactionRequest, signal: AbortSignal): CompactionChoice
    compacted(id: string, item: CompactionItem): void
    compactionFailed(id: string, message: string): void
  }

  interface DshApi {
    /** Stops the turn of session `id`, gets the target ready to take this process, and returns the target's id. */
    createSession(id: string, target: SessionTarget): string
    /** Hands this process to the target, and returns when its `session_start` is done. */
    moveSession(id: string): void
    /** Returns whether there was anything to compact. `inTurn` says that DSH is between two steps, waiting for Pi. */
    compact(id: string, inTurn: boolean, signal: AbortSignal): boolean
  }
}
