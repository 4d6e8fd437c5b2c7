/** Events cite one another by position, so a change of order has to reach every citation. */
import { type Data, eventCount, type Log, type LogLine, seqOf } from './log.ts'

type Move = (seq: number) => number

/** `holder`, with `move` applied to those of `members` that it has. */
function moved<T extends object>(holder: T, members: string[], move: Move): T {
  const changes = Object.entries(holder)
    .filter(([member]) => members.includes(member))
    .map(([member, value]) => [member, Array.isArray(value) ? value.map(move) : move(value as number)])
  return { ...holder, ...Object.fromEntries(changes) }
}

const CITING_MEMBERS: Record<string, string> = {
  'command/done': 'sourceEventSeq',
  'developer/message': 'headerSeq',
  'session-log-deepseek/delivery-accepted': 'throughSeq',
  'session/title': 'messageSeqs',
  'session/title-llm-request': 'messageSeqs',
}

const RANGE_ENDS = ['start', 'end', 'startSeq', 'endSeq']

function movedData({ type, data }: LogLine, format: number, move: Move): Data {
  // A receipt that was migrated counts in the log of its own format.
  if (type === 'session-log-deepseek/delivery-accepted' && (data.sessionFormatVersion ?? 0) !== format) return data
  if (type === 'compaction/summary' || type === 'compaction/prune') {
    const shadowedRange = moved(data.shadowedRange as object, RANGE_ENDS, move)
    return { ...moved(data, ['shadowedSeqs'], move), shadowedRange }
  }
  if (type === 'image/offload')
    return { ...data, targets: (data.targets as object[]).map(target => moved(target, ['seq'], move)) }
  const member = CITING_MEMBERS[type]
  return member ? moved(data, [member], move) : data
}

const expand = (entry: number | [number, number]): number[] =>
  Array.isArray(entry) ? Array.from({ length: entry[1] - entry[0] + 1 }, (_, index) => entry[0] + index) : [entry]

function withCitationsMoved(row: LogLine, format: number, move: Move): LogLine {
  const { sourceEventSeqs, surfaceOp } = row
  return {
    ...row,
    data: movedData(row, format, move),
    ...(sourceEventSeqs && { sourceEventSeqs: sourceEventSeqs.flatMap(expand).map(move) }),
    ...(typeof surfaceOp === 'object' && { surfaceOp: moved(surfaceOp, RANGE_ENDS, move) }),
  }
}

export function citedBy(row: LogLine, format: number): number[] {
  const cited: number[] = []
  withCitationsMoved(row, format, seq => cited.push(seq))
  return cited
}

/** Numbers the rows in the order that they have. A new row comes without a position. */
export function renumbered({ header, rows }: Log): Log {
  const positions: number[] = []
  let next = 0
  const placed = rows.map(row => {
    const [from, to] = [seqOf(row), next]
    next += eventCount(row)
    if (from !== undefined) for (let seq = to; seq < next; seq++) positions[from + seq - to] = seq
    return { ...row, [row.seq0 === undefined ? 'seq' : 'seq0']: to }
  })
  const { seedLength } = header
  // A fork's own events begin with the first one that it did not inherit.
  const ownStart = positions.slice(seedLength).reduce((first, seq) => Math.min(first, seq), next)
  return {
    header: seedLength === undefined ? header : { ...header, seedLength: ownStart },
    rows: placed.map(row => withCitationsMoved(row, header.version, seq => positions[seq]!)),
  }
}
