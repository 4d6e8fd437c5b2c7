import type { Pi } from '../../../vendor/types.ts'

/** How one event or member behaves under DSH. `note` says how it differs, or why it is unavailable. */
export type Capability = { status: 'same'; note?: undefined } | { status: 'differs' | 'unavailable'; note: string }

/** Every event and member of Pi's extension interface. */
export type CapabilityName =
  | `event:${Pi.ExtensionEvent['type']}`
  | `pi.${keyof Pi.ExtensionAPI}`
  | `ctx.${keyof Pi.ExtensionCommandContext | keyof Pi.ExtensionToolContext}`
  | `ctx.ui.${keyof Pi.ExtensionUIContext}`

export type Rows = Partial<Record<CapabilityName, Capability>>

export const same: Capability = { status: 'same' }
export const differs = (note: string): Capability => ({ status: 'differs', note })
export const unavailable = (note: string): Capability => ({ status: 'unavailable', note })
