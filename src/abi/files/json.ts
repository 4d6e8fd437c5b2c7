/** Reads and writes files that hold one JSON object. */
import { readFileSync } from 'node:fs'
import { replaceFile } from './replace.ts'

export type JsonObject = Record<string, unknown>

export function isObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value)
}

/** The object in `file`, or undefined when there is no such file. Any other failure throws and names the file. */
export function readJson(file: string): JsonObject | undefined {
  let value: unknown
  try {
    value = JSON.parse(new TextDecoder().decode(readFileSync(file)))
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException
    if (code === 'ENOENT' || code === 'ENOTDIR') return undefined
    if (code) throw new Error(`${file} cannot be read (${code})`, { cause })
    // The parser's own message quotes the text, which may hold a token.
    const place = /line \d+ column \d+/.exec(message)?.[0]
    throw new Error(`${file} is not valid JSON in UTF-8${place ? ` (${place})` : ''}`, { cause })
  }
  if (!isObject(value)) throw new Error(`${file} does not hold a JSON object`)
  return value
}

/** Like `readJson`, for a file whose damage is reported elsewhere or costs nothing. */
export function readJsonIfSound(file: string): JsonObject | undefined {
  try {
    return readJson(file)
  } catch {
    return undefined
  }
}

export function writeJson(file: string, value: unknown): void {
  replaceFile(file, `${JSON.stringify(value, null, 2)}\n`)
}
