/** The calls about child agents: the sessions that packages create, and the `pi` processes that they start. */
import type { ModelSelection } from './models.ts'

export interface ChildInfo {
  /** The id that the child's DSH session gets. */
  id: string
  /** The root session, and the child of it whose tool made this one, if any. */
  root: string
  parent?: string
  cwd: string
  label: string
  model: ModelSelection
}

declare module './api.ts' {
  interface PiApi {
    /** DSH has disposed of a child's agent. */
    childGone(id: string): void
  }

  interface DshApi {
    /** Creates the DSH agent that a child's loop follows. */
    startChild(child: ChildInfo): void
    /** Returns when the agent has finished its turn, or been cancelled if `abort` is set, and is gone. */
    endChild(id: string, abort: boolean): void
    /** How many spawned Pi processes depend on this process for their models. */
    spawned(count: number): void
    /** Removes a temporary folder when the process has gone, however it ends. */
    removeAfterExit(folder: string): void
  }
}
