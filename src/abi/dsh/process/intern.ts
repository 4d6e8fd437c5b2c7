/**
 * Keeps one copy of values that are equal. DSH holds every open session in memory, and each one's process describes the
 * same tools, skills and commands anew.
 */
import { hash } from 'node:crypto'
import type { Contributions } from '../../protocol/api.ts'

const copies = new Map<string, WeakRef<object>>()
const collected = new FinalizationRegistry<string>(key => copies.get(key)?.deref() ?? copies.delete(key))

/** The same object for all values with the same JSON, so `===` compares them. Nobody may change it. */
export function intern<T extends object>(value: T): T {
  const key = hash('sha256', JSON.stringify(value), 'base64')
  const known = copies.get(key)?.deref()
  if (known) return known as T
  copies.set(key, new WeakRef(value))
  collected.register(value, key)
  return value
}

export function internContributions<T extends Contributions>(given: T): T {
  return {
    ...given,
    packages: intern(given.packages),
    commands: intern(given.commands),
    skills: given.skills.map(intern),
  }
}
