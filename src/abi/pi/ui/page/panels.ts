/** `ui.custom`: components that take the keyboard, in the editor's place or as overlays. */
import { piTui } from '../../../../vendor/pi.ts'
import type { Pi } from '../../../../vendor/types.ts'
import type { Layout, Panel, Screen } from '../../../protocol/ui.ts'
import { currentPackage, runAs } from '../../process/supervise.ts'
import type { Component, Painter } from './painter.ts'
import type { UiErrors } from './errors.ts'
import { toLine } from './spans.ts'

export type PanelOptions = Parameters<Pi.ExtensionUIContext['custom']>[1]
type Create<T> = (done: (result: T) => void) => Component | Promise<Component>

interface Open {
  component?: Component
  owner: string | undefined
  overlay: boolean
  close(): void
  fail(error: unknown): void
}

/** Enough to leave a nested view, such as a text field inside a menu. */
const ESCAPES_TO_LEAVE = 3

export class Panels {
  private readonly open = new Set<Open>()
  private readonly ids = new WeakMap<Component, number>()
  private lastId = 0
  /** Has the focus while DSH's composer does. */
  private readonly composer = new piTui.Container()
  private readonly painter: Painter
  private readonly errors: UiErrors

  constructor(painter: Painter, errors: UiErrors) {
    this.painter = painter
    this.errors = errors
    this.showTop()
  }

  /**
   * Settles with the component's result, with `undefined` if it is closed from outside, or with what it throws. Fails
   * when `fault` gives a reason why nobody can see it.
   */
  show<T>(
    create: Create<T>,
    options: PanelOptions,
    turn?: AbortSignal,
    fault?: Promise<string | undefined>,
  ): Promise<T> {
    const { promise, resolve, reject } = Promise.withResolvers<T>()
    const end = (settle: () => void) => {
      if (!this.open.delete(entry)) return
      turn?.removeEventListener('abort', leave)
      if (entry.component) this.unmount(entry.component, entry)
      settle()
    }
    const done = (result: T) => end(() => resolve(result))
    const leave = () => this.leave(entry)
    const entry: Open = {
      owner: currentPackage(),
      overlay: options?.overlay ?? false,
      close: () => done(undefined as T),
      fail: error => end(() => reject(error)),
    }
    this.open.add(entry)
    turn?.addEventListener('abort', leave)
    const mount = async () => {
      const component = await create(done)
      if (!this.open.has(entry)) return component?.dispose?.()
      entry.component = component
      if (entry.overlay) this.showOverlay(component, options)
      else this.showTop()
      if (turn?.aborted) leave()
    }
    mount().catch(entry.fail)
    fault?.then(reason => reason && entry.fail(new Error(`pi2dsh: ui.custom cannot be shown. ${reason}`)), entry.fail)
    return promise
  }

  keys(data: string): void {
    const target = this.painter.tui.getFocusedComponent()
    try {
      runAs(target ? this.entryOf(target)?.owner : undefined, () => this.painter.tui.terminal.receive(data))
    } catch (error) {
      this.fail(target, error)
    }
  }

  dismiss(id: number): void {
    const component = this.components().find(candidate => this.ids.get(candidate) === id)
    const entry = component && this.entryOf(component)
    if (entry) this.leave(entry)
    else if (component) this.painter.tui.removeOverlay(component)
  }

  components(): Component[] {
    const inline = [...this.open].flatMap(({ component, overlay }) => (component && !overlay ? [component] : []))
    return [...inline, ...this.painter.tui.overlayComponents()]
  }

  draw({ panelColumns }: Layout): Screen | undefined {
    const panels = [...this.drawInline(panelColumns), ...this.drawOverlays()]
    if (panels.length === 0) return undefined
    const focus = this.painter.tui.getFocusedComponent()
    return { panels, focused: focus !== null && focus !== this.composer, keyReleases: focus?.wantsKeyRelease === true }
  }

  dispose(): void {
    for (const entry of this.open) entry.close()
  }

  private drawInline(columns: number): Panel[] {
    const component = this.top()
    if (!component) return []
    try {
      return [{ id: this.idOf(component), columns, lines: this.painter.paint(component, columns) }]
    } catch (error) {
      this.fail(component, error)
      return []
    }
  }

  private drawOverlays(): Panel[] {
    const { tui } = this.painter
    try {
      return tui.renderOverlays().map(({ component, bounds, lines }) => ({
        id: this.idOf(component),
        columns: bounds.width,
        at: { row: bounds.row, column: bounds.col },
        lines: lines.map(toLine),
      }))
    } catch (error) {
      // Pi renders all overlays in one call, so the one at fault has to be found again.
      const all = tui.overlayComponents()
      const faulty = all.filter(component => throws(() => component.render(tui.terminal.columns)))
      for (const component of faulty.length > 0 ? faulty : all) this.fail(component, error)
      return []
    }
  }

  private showOverlay(component: Component & { width?: number }, options: PanelOptions): void {
    const given = options?.overlayOptions
    const layout = typeof given === 'function' ? given() : (given ?? { width: component.width })
    const handle = this.painter.tui.showOverlay(component, layout)
    options?.onHandle?.(handle)
  }

  /** Escape comes first, because a package expects its own "cancelled" result rather than `undefined`. */
  private leave(entry: Open): void {
    try {
      for (let sent = 0; sent < ESCAPES_TO_LEAVE && this.open.has(entry); sent++) entry.component?.handleInput?.('\x1b')
    } catch (error) {
      entry.fail(error)
    }
    setImmediate(entry.close)
  }

  private fail(component: Component | null, error: unknown): void {
    const entry = component && this.entryOf(component)
    if (entry) return entry.fail(error)
    if (component) this.painter.tui.removeOverlay(component)
    this.errors.failed(undefined, 'running an interactive component', error)
  }

  private unmount(component: Component, { overlay, owner }: Open): void {
    if (overlay) this.painter.tui.removeOverlay(component)
    else this.showTop()
    this.errors.attempt(owner, 'closing an interactive component', () => component.dispose?.())
  }

  private top(): Component | undefined {
    return [...this.open].findLast(({ component, overlay }) => component && !overlay)?.component
  }

  private showTop(): void {
    const { tui } = this.painter
    const component = this.top() ?? this.composer
    tui.clear()
    tui.addChild(component)
    tui.setFocus(component)
    tui.requestRender()
  }

  private entryOf(component: Component): Open | undefined {
    return [...this.open].find(entry => entry.component === component)
  }

  private idOf(component: Component): number {
    if (!this.ids.has(component)) this.ids.set(component, ++this.lastId)
    return this.ids.get(component)!
  }
}

function throws(action: () => unknown): boolean {
  try {
    action()
    return false
  } catch {
    return true
  }
}
