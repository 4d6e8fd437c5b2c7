/** Finds the processes that one launch has led to, wherever they have moved since. It needs Linux's /proc. */
import { existsSync, readdirSync, readFileSync } from 'node:fs'

/** Holds the id of each launch that a process descends from. */
export const LAUNCH_VARIABLE = 'PI2DSH_LAUNCH'

export const hasProcessTable = existsSync('/proc/self/stat')

/** With `since`, a later process that gets the same id is not taken for this one. */
export interface ProcessId {
  pid: number
  since?: string
}

function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'latin1')
  } catch {
    // It has ended, or is another user's.
    return ''
  }
}

function statOf(pid: number): { pid: number; parent: number; since?: string } | undefined {
  const stat = read(pid, 'stat')
  // The program's name comes first, and may hold any character.
  const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
  return stat && fields[0] !== 'Z' ? { pid, parent: Number(fields[1]), since: fields[19] } : undefined
}

/** Returns whether the process was there. */
export function signalProcess(pid: number, signal: NodeJS.Signals | 0): boolean {
  try {
    return process.kill(pid, signal)
  } catch {
    return false
  }
}

export const identify = (pid: number): ProcessId => ({ pid, since: statOf(pid)?.since })

export const isAlive = ({ pid, since }: ProcessId): boolean =>
  hasProcessTable ? since !== undefined && statOf(pid)?.since === since : signalProcess(pid, 0)

/** Those of `known` that live, all that carry the id of `launch`, and the descendants of both. */
export function processesOf(launch: string, known: ProcessId[] = []): ProcessId[] {
  const alive = known.filter(isAlive)
  if (!hasProcessTable) return alive
  const all = readdirSync('/proc').flatMap(name => (Number(name) && statOf(Number(name))) || [])
  const found = new Set(
    all.filter(({ pid }) => alive.some(each => each.pid === pid) || read(pid, 'environ').includes(launch)),
  )
  for (const { pid } of found) for (const each of all) if (each.parent === pid) found.add(each)
  return [...found]
}

/** Resident memory in bytes, or 0 if it cannot be read. */
export const memoryOf = (pid: number): number => 1024 * Number(/^VmRSS:\s*(\d+)/m.exec(read(pid, 'status'))?.[1] ?? 0)
