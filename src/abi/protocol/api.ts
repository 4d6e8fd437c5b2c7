/**
 * The calls that concern a process and its session as a whole. Each feature adds its own calls to `PiApi` and `DshApi`
 * by declaration merging. An `id` is always the id of a DSH session.
 */
import type { Pi } from '../../vendor/types.ts'
import type { PackageEntry, Places, Problem, ResolvedPackage, Unresolved } from './packages.ts'

/** Who can answer a dialog: the web page, another question provider of DSH, a terminal, or nobody. */
export type Surface = 'web' | 'questions' | 'terminal' | 'none'

export interface LoadOptions {
  entries: PackageEntry[]
  /** The config has a mistake, so an entry that is not here may still be wanted. */
  partial: boolean
  places: Places
  surface: Surface
  flags: Record<string, boolean | string | number>
  importPiSettings: boolean
  trustProject: boolean
  mcp: boolean
  timeouts: { loadMs: number; handlerMs: number }
}

export interface CommandInfo {
  /** Pi's name for it, which DSH may not accept. */
  name: string
  description?: string
  hint?: string
  package?: string
}

export interface SkillInfo {
  name: string
  description: string
  file: string
  content: string
  modelInvocable: boolean
  package?: string
}

export interface PackageStatus extends Pick<
  ResolvedPackage,
  'name' | 'version' | 'source' | 'scope' | 'notes' | 'sandbox'
> {
  /** How many of its extensions loaded, and how many did not. */
  extensions: { loaded: number; failed: number }
  tools: string[]
  events: string[]
  commands: string[]
  prompts: string[]
  skills: string[]
}

/** What the loaded packages offer right now. */
export interface Contributions {
  packages: PackageStatus[]
  commands: CommandInfo[]
  skills: SkillInfo[]
  unresolved: Unresolved[]
  /** Whether every entry resolved and every extension loaded. */
  complete: boolean
}

/** A problem. A quiet one is shown only by `/pi`. */
export type Report = Problem & { quiet?: boolean }

export interface LoadReport extends Contributions {
  /** A pin was moved back to the last version that loaded, so this process holds code that should not run. */
  stale: boolean
}

export interface Notice {
  level: 'info' | 'warning' | 'error'
  text: string
  package?: string
  /** It came from a command's handler, so it is that command's output as well. */
  fromCommand?: boolean
}

/** `about` is set when a guard asks: the call that waits for the answer, and the agent that made it. */
export type Dialog = { title: string; package?: string; about?: { agent: string; tool: string } } & (
  | { kind: 'select'; options: string[] }
  | { kind: 'confirm'; message: string }
  | { kind: 'input'; placeholder?: string }
  | { kind: 'editor'; prefill?: string }
)

/** Served by the extension process. */
export interface PiApi {
  load(options: LoadOptions): LoadReport
  /** Emits `session_shutdown` if a session is open. The process is ended next. */
  close(reason: 'quit' | 'reload'): void
  /** Runs a command or a prompt template, by Pi's name, and returns what it told the user. */
  command(name: string, args: string): string
  packageCommand(
    name: 'inspect' | 'snapshot' | 'update',
    args: string,
    cwd: string,
    signal: AbortSignal,
  ): {
    text: string
    reload?: boolean
  }
  retitle(id: string, title: string): void
}

/** Served by DSH. */
export interface DshApi {
  progress(line: string): void
  report(problem: Report): void
  /** A package asked to quit. */
  shutdown(id: string): void
  contribute(contributions: Contributions): void
  rename(id: string, title: string): void
  notify(id: string, notice: Notice): void
  /** The answer's text, or nothing when the user dismissed the dialog. */
  dialog(id: string, dialog: Dialog, signal: AbortSignal): string | undefined
  /** Gives nothing when DSH cannot run programs. */
  exec(
    argv: string[],
    options: { cwd: string; env: NodeJS.ProcessEnv; maxBuffer?: number },
    signal: AbortSignal,
  ): Pi.ExecResult | undefined
}
