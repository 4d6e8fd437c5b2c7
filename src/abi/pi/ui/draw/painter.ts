/** Renders components, and converts their output again only when it has changed. */
import { isDeepStrictEqual } from 'node:util'
import type { PiTui } from '../../../../vendor/types.ts'
import type { Line } from '../../../protocol/ui.ts'
import { toLines } from './spans.ts'
import type { PageTui } from './tui.ts'

export type Component = PiTui.Component & { dispose?(): void }

export class Painter {
  readonly tui: PageTui
  private readonly last = new WeakMap<object, { rendered: readonly string[]; lines: Line[] }>()

  constructor(tui: PageTui) {
    this.tui = tui
  }

  /** Throws what the component throws. */
  paint(component: Component, columns: number): Line[] {
    const rendered = this.tui.renderAt(component, columns)
    const last = this.last.get(component)
    if (last && isDeepStrictEqual(last.rendered, rendered)) return last.lines
    const lines = toLines(rendered)
    this.last.set(component, { rendered, lines })
    return lines
  }
}
