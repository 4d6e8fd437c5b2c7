/** Which of the packages' shortcuts a web page can take. */

const MODIFIERS = ['ctrl', 'alt', 'shift', 'super']
const ALIASES: Record<string, string> = { esc: 'escape', return: 'enter' }

/** With Ctrl or Command, these edit text, send the message, or belong to the browser. */
const TAKEN_WITH_CTRL = /^([acflnqrtvwxyz0-9=+-]|enter|tab|backspace|delete|left|right|home|end|pageup|pagedown)$/
const TAKEN_WITH_CTRL_SHIFT = /^([nqtvwz]|enter|tab|left|right|home|end)$/
const TAKEN_WITH_ALT = /^(left|right|backspace|tab|f4)$/
const FREE_ALONE = /^f([1-46-9]|10)$/

/** Spells a Pi key id as the page does, or gives `undefined` if the page or the browser needs that key. */
export function pageKey(id: string): string | undefined {
  const [, prefix = '', name = ''] = /^((?:\w+\+)*)(.+)$/.exec(id.toLowerCase()) ?? []
  const key = ALIASES[name] ?? name
  const held = MODIFIERS.filter(modifier => prefix.split('+').includes(modifier))
  return isFree(key, held) ? [...held, key].join('+') : undefined
}

function isFree(key: string, held: string[]): boolean {
  const command = held.includes('ctrl') || held.includes('super')
  if (held.includes('alt')) return command || !TAKEN_WITH_ALT.test(key)
  if (command) return !(held.includes('shift') ? TAKEN_WITH_CTRL_SHIFT : TAKEN_WITH_CTRL).test(key)
  return FREE_ALONE.test(key)
}
