// The extension that writes a trace. It is loaded first, so it sees each event before a case's handlers change it.
import { appendFileSync } from 'node:fs'
import { join } from 'node:path'

export default function (pi) {
  const write = line => appendFileSync(join(process.cwd(), '.trace.jsonl'), `${JSON.stringify(line)}\n`)
  globalThis.note = (label, value) => write({ type: 'note', label, value })
  for (const type of process.env.TRACE_EVENTS.split(',').filter(Boolean)) pi.on(type, event => void write(event))
}
