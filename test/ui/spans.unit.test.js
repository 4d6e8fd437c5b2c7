import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { MAX_LINES, toLine, toLines } from '../../src/abi/pi/ui/draw/spans.ts'
import { pageTheme } from '../../src/abi/pi/ui/draw/theme.ts'
import { piTui } from '../../src/vendor/pi.ts'

const textOf = line => line.map(span => span.text).join('')

test('a theme colour becomes the same role in the light and the dark theme', () => {
  for (const dark of [false, true]) {
    const theme = pageTheme(dark)
    assert.deepEqual(toLine(`${theme.fg('dim', 'x')} ${theme.bg('selectedBg', theme.fg('toolDiffAdded', 'y'))}`), [
      { text: 'x', fg: 'dim' },
      { text: ' ' },
      { text: 'y', bg: 'selected', fg: 'success' },
    ])
  }
})

test('terminal colours and marks are kept', () => {
  assert.deepEqual(toLine('\x1b[1;31ma\x1b[m\x1b[38;5;208mb\x1b[39;102mc\x1b[0;38;2;1;2;3md'), [
    { text: 'a', marks: ['bold'], fg: 'ansi-1' },
    { text: 'b', fg: '#ff8700' },
    { text: 'c', bg: 'ansi-10' },
    { text: 'd', fg: '#010203' },
  ])
})

test('only a web address becomes a link', () => {
  assert.deepEqual(toLine(piTui.hyperlink('a', 'https://example.com/?a;b')), [
    { text: 'a', href: 'https://example.com/?a;b' },
  ])
  for (const url of ['javascript:alert(1)', 'file:///etc/hosts', 'data:text/html,https://x']) {
    assert.deepEqual(toLine(piTui.hyperlink('a', url)), [{ text: 'a' }])
  }
})

test('the cursor of a text field is drawn, and other escape codes leave no trace', () => {
  assert.deepEqual(toLine(`a${piTui.CURSOR_MARKER}${piTui.renderFakeCursor(' ')}  `), [
    { text: 'a' },
    { text: ' ', marks: ['inverse'] },
  ])
  assert.equal(textOf(toLine('\x1b[2K\x1b[?25la\x1b]0;title\x07b\x1b_Gf=100;AAAA\x1b\\c\x07\r\x1b[4:3md')), 'abcd')
})

test('a line takes as many cells as Pi counts for it', () => {
  const pieces = [
    'a',
    ' ',
    '漢',
    '한',
    'é',
    '🙂',
    '👨‍👩‍👧',
    '❤️',
    '─',
    '│',
    '█',
    '✓',
    '\t',
    '\x1b[1m',
    '\x1b[32m',
    '\x1b[0m',
  ]
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...pieces)), parts => {
      const source = `${parts.join('')}|`
      const cells = toLine(source).reduce((sum, span) => sum + (span.cells ?? span.text.length), 0)
      assert.equal(cells, piTui.visibleWidth(source))
    }),
    { seed: 1, numRuns: 500 },
  )
})

test('a block loses its padding, and says how much of a flood was cut', () => {
  assert.deepEqual(toLines(['', '  ', 'a  ', '', 'b', '']).map(textOf), ['a', '', 'b'])
  assert.deepEqual(toLines(['', ' ']), [])
  assert.equal(textOf(toLines(Array(MAX_LINES + 5).fill('x')).at(-1)), '(5 more lines)')
})
