/** The capability table: the one source of warnings, `/pi matrix`, `/pi inspect` and `docs/capabilities.md`. */
import { mcpRows } from './mcp.ts'
import { modelRows } from './models.ts'
import type { Capability, CapabilityName } from './row.ts'
import { runRows } from './run.ts'
import { sessionRows } from './session.ts'
import { uiRows } from './ui.ts'

export type { Capability, CapabilityName }

/** A name that Pi adds is a compile error here until it has a row. */
const complete: Record<CapabilityName, Capability> = { ...runRows, ...sessionRows, ...modelRows, ...mcpRows, ...uiRows }

export const capabilities: Readonly<Record<string, Capability>> = complete
