/** Gives a component the page's clicks, taps and wheel, as Pi's full-screen mode would. */
import { reach } from '../../../../vendor/members.ts'
import { piTui } from '../../../../vendor/pi.ts'
import type { PiTui } from '../../../../vendor/types.ts'
import type { Pointing } from '../../../protocol/ui.ts'
import { toLine } from './spans.ts'
import type { PageTui } from './tui.ts'

interface Target {
  component: PiTui.Component
  originX: number
  originY: number
  width: number
  height: number
}

const plain = (line: string): string => piTui.stripTerminalSequences(line).trimEnd()

/**
 * Most packages wrap Pi's lists in a component that passes on keys alone. The lists are found by their lines among
 * those of the component.
 */
function listsIn(render: () => readonly string[]): Target[] {
  const drawn: { component: PiTui.Component; width: number; lines: string[] }[] = []
  const restore = [piTui.SelectList, piTui.SettingsList].map(({ prototype }) => {
    const inner = reach('list.prototype', prototype)
    const original = inner.render
    inner.render = function (this: PiTui.Component, width) {
      const lines = original.call(this, width)
      drawn.push({ component: this, width, lines: lines.map(plain) })
      return lines
    }
    return () => (inner.render = original)
  })
  try {
    const all = render().map(plain)
    return drawn.flatMap(({ component, width, lines }) => {
      const originY = all.findIndex((_, top) => lines.every((line, at) => all[top + at]?.includes(line)))
      const first = lines.findIndex(Boolean)
      if (originY < 0 || first < 0) return []
      return { component, originX: all[originY + first]!.indexOf(lines[first]!), originY, width, height: lines.length }
    })
  } finally {
    for (const undo of restore) undo()
  }
}

function dispatch(
  { component, originX, originY, width, height }: Target,
  { kind, x, y, amount, shift, alt, ctrl }: Pointing,
) {
  const place = { x: x - originX, y: y - originY, screenX: x, screenY: y, width, height }
  const more =
    kind === 'wheel'
      ? ({ button: 'none', wheelDelta: amount } as const)
      : ({ button: 'left', clickCount: amount } as const)
  const result = component.handleMouse?.({ type: kind, shift, alt, ctrl, ...place, ...more })
  return result?.handled || result?.capture || result?.focus ? (result as { target?: Target }) : undefined
}

export class Mouse {
  /** What took the press gets the rest of the gesture. */
  private pressed: Target | undefined
  private readonly tui: PageTui

  constructor(tui: PageTui) {
    this.tui = tui
  }

  /** Whether `component` has taken the event. The page shows a `trimmed` one without its first blank lines. */
  point(component: PiTui.Component, width: number, trimmed: boolean, given: Pointing): boolean {
    let lines: readonly string[] = []
    const lists = listsIn(() => (lines = this.tui.renderAt(component, width)))
    const event = { ...given, y: given.y + (trimmed ? lines.findIndex(line => toLine(line).length > 0) : 0) }
    const starts = event.kind === 'press' || event.kind === 'wheel'
    if (event.kind === 'press') this.pressed = undefined
    if (!starts && this.pressed) return Boolean(dispatch(this.pressed, event)) || event.kind === 'click'
    const under = lists.filter(
      ({ originY, height }) => event.kind === 'wheel' || (event.y >= originY && event.y < originY + height),
    )
    for (const target of [{ component, originX: 0, originY: 0, width, height: lines.length }, ...under]) {
      const result = dispatch(target, event)
      if (result && event.kind === 'press') this.pressed = result.target ?? target
      if (result) return true
    }
    return false
  }
}
