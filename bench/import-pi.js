// Imports Pi as an extension process does, and nothing else. No plugin that runs Pi's own code can cost less.
import { readdirSync } from 'node:fs'

const chunks = new URL('../node_modules/@earendil-works/pi-coding-agent/dist/bundle/chunks/', import.meta.url)
const entry = readdirSync(chunks).find(name => name.startsWith('virtual-modules-'))
await import(new URL(entry, chunks))
