/** Keyboard events, as a terminal would send them and as Pi names them. */

export type Press = Pick<
  KeyboardEvent,
  'key' | 'code' | 'ctrlKey' | 'altKey' | 'shiftKey' | 'metaKey' | 'getModifierState'
>

const CSI = '\x1b['
const FINAL_LETTER: Record<string, string> = { up: 'A', down: 'B', right: 'C', left: 'D', end: 'F', home: 'H' }
const NUMBERED: Record<string, number> = {
  insert: 2,
  delete: 3,
  pageup: 5,
  pagedown: 6,
  ...Object.fromEntries([11, 12, 13, 14, 15, 17, 18, 19, 20, 21, 23, 24].map((code, index) => [`f${index + 1}`, code])),
}
const CHARACTER: Record<string, string> = { enter: '\r', tab: '\t', escape: '\x1b', backspace: '\x7f', space: ' ' }

/** Whether the press types a character. That goes through the text field, so that input methods and dead keys work. */
export function isTyping(press: Press): boolean {
  if ([...press.key].length !== 1) return false
  return press.getModifierState('AltGraph') || !(press.ctrlKey || press.altKey || press.metaKey)
}

/** Whether Option makes a character of the key, as on a Mac. The browser does not say so itself. */
export function isOptionCharacter({ key, code, altKey, ctrlKey, metaKey, shiftKey }: Press): boolean {
  if (!altKey || ctrlKey || metaKey || [...key].length !== 1 || /[a-z0-9 ]/i.test(key)) return false
  return key > '~' || (/^(Key|Digit)/.test(code) && !shiftKey)
}

/** Whether the press only leads up to a character. */
export const isUnfinished = ({ key, isComposing }: KeyboardEvent): boolean =>
  isComposing || /^(Dead|Process|Unidentified)$/.test(key)

/** A key that nobody has pressed. `key` is the browser's name for it. */
export function pressOf(key: string, held: string[] = []): Press {
  const [ctrlKey, altKey, shiftKey] = [held.includes('ctrl'), held.includes('alt'), held.includes('shift')]
  return { key, code: '', ctrlKey, altKey, shiftKey, metaKey: false, getModifierState: () => false }
}

function keyName({ key, code }: Press): string {
  if (key === ' ') return 'space'
  // Option on a Mac, or a layout that is not Latin, changes the character but not the place of the key.
  const placed = /^(?:Key|Digit)(.)$/.exec(code)?.[1]
  if (placed && !/^[!-~]$/.test(key)) return placed.toLowerCase()
  return key.replace('Arrow', '').toLowerCase()
}

export function keyId(press: Press): string {
  const held = [press.ctrlKey && 'ctrl', press.altKey && 'alt', press.shiftKey && 'shift', press.metaKey && 'super']
  return [...held.filter(Boolean), keyName(press)].join('+')
}

/** Uses the classic bytes where a key has them, since packages compare with those, and else the Kitty protocol. */
export function terminalInput(press: Press, released = false): string | undefined {
  const name = keyName(press)
  const modifiers = 1 + (+press.shiftKey | (+press.altKey << 1) | (+press.ctrlKey << 2) | (+press.metaKey << 3))
  const state = released ? `;${modifiers}:3` : modifiers > 1 ? `;${modifiers}` : ''
  if (name in FINAL_LETTER) return `${CSI}${state && `1${state}`}${FINAL_LETTER[name]}`
  if (name in NUMBERED) return `${CSI}${NUMBERED[name]}${state}~`
  const character = CHARACTER[name] ?? name
  if ([...character].length !== 1) return undefined
  if (!state) return character
  if (state === ';2' && name === 'tab') return `${CSI}Z`
  // The bytes of Ctrl+H, I, J and M are also those of Backspace, Tab and Enter.
  if (state === ';5' && /^[a-gkln-z]$/.test(name)) return String.fromCharCode(name.charCodeAt(0) - 96)
  return `${CSI}${character.codePointAt(0)}${state}u`
}

export function pastedInput(text: string): string {
  // An escape in the text could end the paste early and have the rest read as keys.
  return `${CSI}200~${text.replaceAll('\x1b', '')}${CSI}201~`
}
