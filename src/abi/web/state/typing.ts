/** Whether the user is in the middle of writing something, from which nothing may take the keyboard. */

/** After a message is sent, the next often follows at once. */
const PAUSE_MS = 1000

let lastInput = -Infinity
let askedFor = false

export const isField = (element: unknown): element is HTMLElement =>
  element instanceof HTMLElement && (element.isContentEditable || element.matches('textarea, input:not([readonly])'))

/** The user has run a command or a shortcut, so what opens next is expected. */
export const expectPanel = (): void => void (askedFor = true)

export function watchTyping(): () => void {
  const typed = ({ target }: Event): void => {
    if ((target as Element).closest?.('.pi-root')) return
    lastInput = performance.now()
    askedFor = false
  }
  document.addEventListener('beforeinput', typed, true)
  return () => document.removeEventListener('beforeinput', typed, true)
}

export function isMidSentence(): boolean {
  const field = document.activeElement
  // A draft that came back with the page is no sentence under way.
  if (askedFor || lastInput < 0 || !isField(field) || field.closest('.pi-screen')) return false
  const text = 'value' in field ? String(field.value) : field.textContent
  return text.trim() !== '' || performance.now() - lastInput < PAUSE_MS
}
