import assert from 'node:assert/strict'
import { test } from 'node:test'
import { pageKey } from '../../src/abi/pi/ui/page/shortcuts.ts'
import { isTyping, keyId, pastedInput, terminalInput } from '../../src/abi/web/state/keys.ts'
import { piTui } from '../../src/vendor/pi.ts'

const press = (key, held = [], code = '') => ({
  key,
  code,
  ctrlKey: held.includes('ctrl'),
  altKey: held.includes('alt'),
  shiftKey: held.includes('shift'),
  metaKey: held.includes('super'),
  getModifierState: name => held.includes(name),
})

const NAMED = ['ArrowUp', 'ArrowDown', 'ArrowLeft', 'ArrowRight', 'Home', 'End', 'PageUp', 'PageDown', 'Insert']
const KEYS = [...NAMED, 'Delete', 'Enter', 'Tab', 'Backspace', ' ', ...'abcdefghijklmnopqrstuvwxyz019/-]']
const HELD = [[], ['shift'], ['ctrl'], ['alt'], ['ctrl', 'shift'], ['ctrl', 'alt'], ['alt', 'shift']]

test('Pi recognises every key that the page sends', () => {
  const functionKeys = Array.from({ length: 12 }, (_, index) => press(`F${index + 1}`))
  const presses = [press('Escape'), ...functionKeys, ...KEYS.flatMap(key => HELD.map(held => press(key, held)))]
  const missed = presses.filter(one => !isTyping(one) && !piTui.matchesKey(terminalInput(one), keyId(one)))
  assert.deepEqual(missed.map(keyId), [])
})

test('a key is known by its place when the layout or Option changes its character', () => {
  assert.equal(keyId(press('π', ['alt'], 'KeyP')), 'alt+p')
  assert.equal(terminalInput(press('с', ['ctrl'], 'KeyC')), '\x03')
  assert.equal(isTyping(press('@', ['ctrl', 'alt', 'AltGraph'], 'KeyQ')), true)
})

test('a release is marked as one, and a modifier alone sends nothing', () => {
  for (const key of ['w', 'ArrowLeft', ' ']) assert.equal(piTui.isKeyRelease(terminalInput(press(key), true)), true)
  assert.equal(terminalInput(press('Shift', ['shift'])), undefined)
})

test('pasted text cannot end the paste', () => {
  assert.equal(pastedInput('a\x1b[201~\rb'), '\x1b[200~a[201~\rb\x1b[201~')
})

test('a shortcut is spelled as the page spells it, unless the page needs the key', () => {
  assert.equal(pageKey('Shift+Ctrl+U'), keyId(press('U', ['ctrl', 'shift'], 'KeyU')))
  assert.equal(pageKey('alt+ctrl+p'), 'ctrl+alt+p')
  assert.equal(pageKey('f2'), 'f2')
  for (const taken of ['ctrl+v', 'super+w', 'ctrl+shift+t', 'shift+tab', 'down', 'x', 'f5', 'alt+left', 'ctrl++']) {
    assert.equal(pageKey(taken), undefined, taken)
  }
})
