/**
 * All that differs between DSH's generations, in the plugin's own terms. The `dsh-*.ts` implement it, `index.ts` picks
 * one, and `test/compat/contract.test.js` holds each real host to it.
 *
 * The rest of the plugin works with messages in one shape, that of DSH 0.1.0, whose declarations the compiler reads.
 */
import type { Context } from '@deepseek-ai/cordis'
import type { Agent, CreateAgentOptions, ModelSelection } from '@deepseek-ai/dsh-agent'
import type { GenerateOptions, Message } from '@deepseek-ai/dsh-llm'
import type { Session, SessionEvent, SessionId } from '@deepseek-ai/dsh-session'

export interface AgentPort {
  /** Calls `listener` as each agent starts, while it is still idle. */
  onStart(ctx: Context, listener: (agent: Agent, source: string) => void): void
  /** The folder from which the agent's tools resolve a relative path now. */
  directoryOf(ctx: Context, agent: Agent): string
}

export interface LogPort {
  eventsOf(session: Session): readonly SessionEvent[]
  /** The event that a log must have before its first message. DSH refuses to open or to migrate any other log. */
  opensConversation: string
  /** A message of the plugin's shape, as DSH logs and sends it. */
  toHost<T extends Message>(message: T): T
  fromHost(message: Message): Message
  /** What to change in `request` so that its system prompt is `wanted`; nothing if it is that already. */
  promptChange(
    request: Pick<GenerateOptions, 'system' | 'messages'>,
    wanted: string,
  ): Partial<GenerateOptions> | undefined
}

export interface SessionPlace {
  sessionId: SessionId
  workspaceId?: string
  cwd?: string
}

/** Sessions that the web profile opens have a preset and a workspace, and outlive a reload of the plugin. */
export interface WebSessions {
  create(request: SessionPlace & { agentPreset?: string }): Promise<unknown>
  fork(request: { sessionId: SessionId; atSeq: number }): Promise<unknown>
}

export interface SessionPort {
  /** Absent outside the web profile. */
  web(ctx: Context): WebSessions | undefined
  /** Starts the agent of a stored session, with the preset that its log names. */
  resume(web: WebSessions, place: SessionPlace): Promise<unknown>
  /** The `atSeq` of a fork that keeps the log up to `last`, which is `turnEnd` or comes between that and the next turn. */
  forkPoint(turnEnd: number, last: number): number
  /** Writes a new session's log, without starting an agent. Absent before 0.2. */
  store?(ctx: Context, id: SessionId, start: { seed: object[]; meta: object }): Promise<void>
  /** What makes a new agent a fork of `parent` that begins with `seed`. */
  forkOf(parent: Session, seed: readonly SessionEvent[]): Pick<CreateAgentOptions, 'seed' | 'meta'>
}

export interface ChildPort {
  /** What makes a new agent a subagent of `parent`, owned by `owner`. */
  lineage(parent: Agent, owner: Agent, depth: number): Promise<Pick<CreateAgentOptions, 'meta'>>
  /** Has the page list `child` under `parent`. */
  announce(parent: Agent, child: Agent, label: string): void
}

/** Makes a selection the session's own, where DSH has a picker. The user's default stays. */
export type ShowModel = (agent: Agent, selection: ModelSelection) => Promise<void>

export type OnPick = (sessionId: string, selection: ModelSelection) => Promise<void>

export interface Port {
  agents: AgentPort
  log: LogPort
  sessions: SessionPort
  children: ChildPort
  /** Reports the models that the user picks, for as long as `ctx` lives. */
  followPicker(ctx: Context, picked: OnPick): ShowModel
}
