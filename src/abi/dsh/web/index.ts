/** DSH's part of the web page. */
import type { Host } from '../host.ts'

export function installWeb(_host: Host): void {}
