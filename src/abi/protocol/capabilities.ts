/** The capability table: the one source of warnings, `/pi matrix`, `/pi inspect` and `docs/capabilities.md`. */
import { mcpRows } from './capabilities/mcp.ts'
import { modelRows } from './capabilities/models.ts'
import type { Capability, CapabilityName } from './capabilities/row.ts'
import { runRows } from './capabilities/run.ts'
import { sessionRows } from './capabilities/session.ts'
import { uiRows } from './capabilities/ui.ts'

export type { Capability, CapabilityName }

/** A name that Pi adds is a compile error here until it has a row. */
const complete: Record<CapabilityName, Capability> = { ...runRows, ...sessionRows, ...modelRows, ...mcpRows, ...uiRows }

export const capabilities: Readonly<Record<string, Capability>> = complete
