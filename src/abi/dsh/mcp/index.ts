/** DSH's part of MCP. */
import type { Host } from '../host.ts'

export function installMcp(_host: Host): void {}
