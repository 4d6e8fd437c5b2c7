/** What requests have shown about each account: a login that the vendor refused, a spent plan, and how much is left. */
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import * as z from 'zod'
import { readValid, writeJson } from '../../abi/common/json.ts'
import { fingerprintOf } from './auth-file.ts'

const VERSION = 1
/** A plan is tried again after this long, if the vendor did not say when it resets. */
const SPENT_MS = 60 * 60_000

const stateSchema = z.object({
  /** The fingerprint of the credential that was refused. Another login, here or in Pi, has another. */
  refused: z.string().optional(),
  spentUntil: z.number().optional(),
  windows: z.array(z.object({ name: z.string(), percentLeft: z.number(), resetsAt: z.number() })).optional(),
})
const fileSchema = z.object({ version: z.literal(VERSION), accounts: z.record(z.string(), stateSchema) })

type State = z.output<typeof stateSchema>

export class AccountStates {
  private readonly file: string

  constructor(home: string) {
    this.file = join(home, 'accounts.json')
  }

  get(id: string): { refused: boolean; spent: boolean; windows: NonNullable<State['windows']> } {
    const { refused, spentUntil = 0, windows = [] } = this.all()[id] ?? {}
    return {
      refused: refused !== undefined && refused === fingerprintOf(id),
      spent: spentUntil > Date.now(),
      windows: windows.filter(({ resetsAt }) => resetsAt > Date.now()),
    }
  }

  answered(id: string): void {
    this.change(id, { refused: undefined, spentUntil: undefined })
  }

  refused(id: string): void {
    this.change(id, { refused: fingerprintOf(id) })
  }

  spent(id: string, forMs = SPENT_MS): void {
    this.change(id, { spentUntil: Date.now() + forMs })
  }

  measured(id: string, windows: State['windows']): void {
    this.change(id, { windows })
  }

  forget(id: string): void {
    this.change(id, { refused: undefined, spentUntil: undefined, windows: undefined })
  }

  private all(): Record<string, State> {
    return readValid(this.file, fileSchema)?.accounts ?? {}
  }

  private change(id: string, changes: State): void {
    const accounts = this.all()
    const state = Object.fromEntries(Object.entries({ ...accounts[id], ...changes }).filter(([, value]) => value))
    if (isDeepStrictEqual(state, accounts[id] ?? {})) return
    try {
      writeJson(this.file, { version: VERSION, accounts: { ...accounts, [id]: state } })
    } catch {
      // The next request shows it again.
    }
  }
}
