/** Turns the lines that Pi's components render into styled spans, so that no escape code reaches the page. */
import { reduceAnsiCodesIncremental, tokenize, type AnsiCode } from '@alcalzone/ansi-tokenize'
import { piTui } from '../../../../vendor/pi.ts'
import type { Line, Mark, Span } from '../../../protocol/ui.ts'
import { roleOf } from './theme.ts'

export const MAX_LINES = 2000
const MAX_SPANS = 50_000
const MAX_LINE_LENGTH = 20_000
const MAX_CELLS = 1000

const MARKS: Record<number, Mark> = {
  1: 'bold',
  2: 'dim',
  3: 'italic',
  4: 'underline',
  7: 'inverse',
  8: 'hidden',
  9: 'strike',
}

/* oxlint-disable no-control-regex */
/** Cursor movement, images and Pi's own markers, which the tokenizer would take for text. */
const NOT_A_STYLE = /\x1b(?:\[(?![\d;]*m)[0-?]*[ -/]*[@-~]|[P^_X][^\x07\x1b]*(?:\x07|\x1b\\|$))/g
const CONTROL = /^[\x00-\x1f\x7f-\x9f]/
const LINK = /^\x1b\]8;[^;]*;(https?:\/\/[^\x07\x1b\x9c]+)/i
/* oxlint-enable no-control-regex */
const ASCII = /^[ -~]$/
/** Monospace fonts draw these at the width of a letter, so a run of one can share a span. */
const BOX_DRAWING = /^[─-▟]$/

const [CURSOR_START = '', CURSOR_END = ''] = piTui.renderFakeCursor(' ').split(' ')

type Style = Omit<Span, 'text' | 'cells'>

function colour([form, ...values]: number[]): string {
  const [first = 0, green = 0, blue = 0] = values.map(value => Math.min(value, 255))
  if (form === 5 && first < 16) return `ansi-${first}`
  const hex = piTui.colorToHex(form === 5 ? piTui.indexedColor(first) : piTui.rgbColor(first, green, blue))
  return roleOf(hex) ?? hex
}

function styleOf(codes: AnsiCode[]): Style {
  const style: Style = {}
  for (const { code } of codes) {
    const href = LINK.exec(code)?.[1]
    if (href) style.href = href
    if (code[1] !== '[') continue
    const [number = 0, ...rest] = code.slice(2, -1).split(';').map(Number)
    const mark = MARKS[number]
    if (mark) style.marks = [...(style.marks ?? []), mark]
    else if (number === 38) style.fg = colour(rest)
    else if (number === 48) style.bg = colour(rest)
    else if (number >= 30 && number <= 37) style.fg = `ansi-${number - 30}`
    else if (number >= 40 && number <= 47) style.bg = `ansi-${number - 40}`
    else if (number >= 90 && number <= 97) style.fg = `ansi-${number - 82}`
    else if (number >= 100 && number <= 107) style.bg = `ansi-${number - 92}`
  }
  // The page's own box is the panel.
  if (style.bg === 'panel') delete style.bg
  return style
}

export function toLine(rendered: string): Line {
  const source = rendered
    .slice(0, MAX_LINE_LENGTH)
    .replaceAll(CURSOR_START, '\x1b[7m')
    .replaceAll(CURSOR_END, '\x1b[27m')
    .replaceAll('\x1b[m', '\x1b[0m')
    .replaceAll('\t', '   ')
    .replace(NOT_A_STYLE, '')
  const line: Line = []
  let codes: AnsiCode[] = []
  let style: Style = {}
  let open: Span | undefined
  for (const token of tokenize(source, MAX_CELLS)) {
    if (token.type === 'ansi') {
      codes = reduceAnsiCodesIncremental(codes, [token])
      style = styleOf(codes)
      open = undefined
    }
    if (token.type !== 'char' || CONTROL.test(token.value)) continue
    const text = token.value
    if (ASCII.test(text)) {
      if (open && open.cells === undefined) open.text += text
      else line.push((open = { text, ...style }))
    } else if (open?.cells && open.text[0] === text && BOX_DRAWING.test(text)) {
      open.text += text
      open.cells++
    } else line.push((open = { text, cells: piTui.visibleWidth(text), ...style }))
  }
  return withoutPadding(line)
}

function withoutPadding(line: Line): Line {
  for (let last = line.at(-1); last && !last.bg && !last.marks?.includes('inverse'); last = line.at(-1)) {
    if (last.cells === undefined) last.text = last.text.trimEnd()
    if (last.text) break
    line.pop()
  }
  return line
}

/** Converts a block, up to the limits, without the blank lines that pad it in a terminal. */
export function toLines(rendered: readonly string[]): Line[] {
  const lines: Line[] = []
  for (let spans = 0; lines.length < Math.min(rendered.length, MAX_LINES) && spans < MAX_SPANS;) {
    const line = toLine(rendered[lines.length]!)
    lines.push(line)
    spans += line.length
  }
  if (rendered.length > lines.length)
    lines.push([{ text: `(${rendered.length - lines.length} more lines)`, fg: 'dim' }])
  return lines.slice(
    lines.findIndex(line => line.length > 0),
    lines.findLastIndex(line => line.length > 0) + 1,
  )
}
