import { hash } from 'node:crypto'

/** Names a value in a file name or a record. Stored files depend on it, so it must never change. */
export const shortHash = (value: unknown): string => hash('sha256', JSON.stringify(value)).slice(0, 16)
