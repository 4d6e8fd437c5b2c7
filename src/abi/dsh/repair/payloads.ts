/** What the plugin put into events of format 0 that DSH's migration does not take. No event changes its position. */
import { PLUGIN } from '../../convert/messages.ts'
import { type Data, isOurSource, type Log, type LogLine, type Source } from './log.ts'

/** The side file has these two as well. */
function withPlainSource<T extends { source?: Source }>(message: T): T {
  if (!isOurSource(message.source)) return message
  const { customType: _, display: __, ...source } = message.source as Source & Data
  return { ...message, source }
}

function plainSources(row: LogLine): LogLine {
  const { type, data } = row
  if (type === 'user/message') return { ...row, data: withPlainSource(data) }
  if (type !== 'agent/inbox/spliced') return row
  return { ...row, data: { ...data, inserted: data.inserted?.map(withPlainSource) } }
}

/** The two versions say the same about a child that answers once, as ours do. */
function currentDescriptor(row: LogLine): LogLine {
  const { type, data } = row
  const isOld = type === 'subagent/descriptor' && data.provider === PLUGIN && data.version === 2
  return isOld ? { ...row, data: { ...data, version: 3 } } : row
}

function withWholeCounts(holder: Data): Data {
  if (!holder.usage) return holder
  const counts = Object.entries(holder.usage).map(([name, count]) => [
    name,
    Math.max(0, Math.round(Number(count)) || 0),
  ])
  return { ...holder, usage: Object.fromEntries(counts) }
}

/** A package's provider may estimate its counts. DSH compares those of an answer with those of its chunks. */
function wholeTokens(row: LogLine): LogLine {
  const { type, data } = row
  if (type === 'assistant/chunk') return { ...row, data: { ...data, chunk: withWholeCounts(data.chunk as Data) } }
  return { ...row, data: withWholeCounts(data) }
}

/** A provider may stream a call's arguments before it knows the id. DSH takes such chunks only one to a row. */
function unpackedIfNameless(row: LogLine): LogLine[] {
  if (row.type !== 'tool-call-chunks' || row.data.id !== '') return [row]
  const { turn, step, dt, args, ...call } = row.data as Data & { dt: number[]; args: string[] }
  let time = row.time0!
  return args.map((argumentsDelta, index) => ({
    type: 'assistant/chunk',
    seq: row.seq0! + index,
    time: (time += dt[index - 1] ?? 0),
    data: { turn, step, chunk: { type: 'tool-call-delta', ...call, argumentsDelta } },
  }))
}

const isOurAnswer = ({ data }: LogLine): boolean => data.message?.source.replayState?.response?.kind === PLUGIN

export function withPayloadsMended(log: Log): Log {
  if (log.header.version !== 0) return log
  const rows = log.rows.map(plainSources).map(currentDescriptor)
  return { ...log, rows: rows.some(isOurAnswer) ? rows.map(wholeTokens).flatMap(unpackedIfNameless) : rows }
}
