/** Finds the key that a hint such as "enter select • esc cancel" names at a place, so that a click can press it. */
import { type Press, pressOf } from './keys.ts'

const NAMES: Record<string, string> = {
  enter: 'Enter',
  return: 'Enter',
  '⏎': 'Enter',
  '↵': 'Enter',
  escape: 'Escape',
  esc: 'Escape',
  tab: 'Tab',
  space: ' ',
  backspace: 'Backspace',
  '↑': 'ArrowUp',
  '↓': 'ArrowDown',
  '←': 'ArrowLeft',
  '→': 'ArrowRight',
}

const KEY = /\b(?:(?:ctrl|alt|shift)\+)+(?:\w+|\S)|\b(?:enter|return|escape|esc|tab|space|backspace)\b|[⏎↵↑↓←→]/giu
const HINT = /[^\s•·|│,()](?:[^•·|│,()\s]| (?! ))*/gu

function pressNamed(name: string): Press | undefined {
  const [, held = '', last = ''] = /^((?:\w+\+)*)(.+)$/.exec(name.toLowerCase())!
  const key = NAMES[last] ?? (last.length === 1 ? last : undefined)
  return key === undefined ? undefined : pressOf(key, held.split('+'))
}

/** The keys with which a hint begins. */
function keysOf({ 0: text, index }: RegExpExecArray): { name: string; at: number }[] {
  const found = [...text.matchAll(KEY)]
  const before = (at: number): string => text.slice(0, at).replace(KEY, '')
  return found.flatMap(({ 0: name, index: at }) =>
    /^(press )?[\s/[]*(or )?$/i.test(before(at)) ? { name, at: index + at } : [],
  )
}

export function hintAt(line: string, offset: number): Press | undefined {
  const hints = [...line.matchAll(HINT)]
  const named = hints.filter(hint => keysOf(hint).length > 0)
  // "→ Red" is a row of a list, and "Enter a name" a sentence.
  const isHintLine = named.length > 1 || named.some(([text]) => /^\S*\+|^(press|esc)|^\S+ to /i.test(text))
  const hint = hints.find(({ 0: text, index }) => offset >= index && offset < index + text.length)
  if (!hint || !isHintLine) return undefined
  const keys = keysOf(hint)
  const name = (keys.findLast(({ at }) => at <= offset) ?? keys[0])?.name ?? /^\[?([a-z])\]?:? \S/i.exec(hint[0])?.[1]
  return name ? pressNamed(name) : undefined
}

/** The key that is hinted at under the pointer, in a line that `Lines` has drawn. */
export function hintUnder({ target, clientX }: { target: EventTarget; clientX: number }): Press | undefined {
  const line = (target as Element).closest('.pi-line')
  const span = [...(line?.children ?? [])].find(each => each.getBoundingClientRect().right > clientX)
  if (!line || !span) return undefined
  const { left, width } = span.getBoundingClientRect()
  const before = new Range()
  before.setStart(line, 0)
  before.setEndBefore(span)
  return hintAt(
    line.textContent,
    before.toString().length + Math.floor(((clientX - left) / width) * span.textContent.length),
  )
}
