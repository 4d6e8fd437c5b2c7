/** The extension process's part of MCP. */
import type { PiHost } from '../host.ts'

export function serveMcp(_host: PiHost): void {}
