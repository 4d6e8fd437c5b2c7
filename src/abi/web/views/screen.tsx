/** The panels of `ui.custom`, and the hidden field that takes the keyboard for them. */
import { useEffect, useRef, useState, type KeyboardEvent, type RefObject } from 'react'
import type { Line, Panel } from '../../protocol/ui.ts'
import type { ComposerPort } from '../compat/port.ts'
import { IconButton, say } from './controls.tsx'
import type { Feed } from '../state/feed.ts'
import { isTyping, pastedInput, terminalInput } from '../state/keys.ts'
import { Lines } from './lines.tsx'
import { usePart } from '../state/page.ts'

const MIN_PANEL_COLUMNS = 60

const cellsIn = (line: Line) => line.reduce((sum, span) => sum + (span.cells ?? span.text.length), 0)

function isBrowserKey({ key, ctrlKey, metaKey, shiftKey }: KeyboardEvent): boolean {
  const letter = key.toLowerCase()
  const pastes = (ctrlKey && letter === 'v') || (shiftKey && key === 'Insert')
  const copies = ctrlKey && letter === 'c' && getSelection()?.isCollapsed === false
  return metaKey || pastes || copies || ['F5', 'F11', 'F12'].includes(key)
}

interface KeyboardProps {
  feed: Feed
  composer: ComposerPort
  field: RefObject<HTMLTextAreaElement>
  releases: boolean
  onLeave(): void
}

function Keyboard({ feed, composer, field, releases, onLeave }: KeyboardProps) {
  const send = (data: string | undefined) => data && feed.send({ type: 'keys', data })
  const sendTyped = () => {
    for (const character of field.current!.value) send(character)
    field.current!.value = ''
  }
  useEffect(() => {
    const take = () => field.current?.focus({ preventScroll: true })
    const takeFromComposer = (event: FocusEvent) => event.target === composer.field() && take()
    // After a click on the page's background, or a selection in a panel, no field has the focus.
    const takeFromPage = (event: globalThis.KeyboardEvent) => {
      if (event.target !== document.body || event.ctrlKey || event.metaKey) return
      take()
      if (isTyping(event)) return
      event.preventDefault()
      const data = terminalInput(event)
      if (data) feed.send({ type: 'keys', data })
    }
    take()
    document.addEventListener('focusin', takeFromComposer)
    document.addEventListener('keydown', takeFromPage)
    return () => {
      document.removeEventListener('focusin', takeFromComposer)
      document.removeEventListener('keydown', takeFromPage)
      composer.focus()
    }
  }, [feed, composer, field])
  return (
    <textarea
      ref={field}
      className="pi-keyboard"
      aria-label={say('Keys for the Pi package')}
      autoCapitalize="off"
      autoComplete="off"
      spellCheck={false}
      onKeyDown={event => {
        event.stopPropagation()
        if (event.nativeEvent.isComposing || isTyping(event.nativeEvent) || isBrowserKey(event)) return
        const data = terminalInput(event.nativeEvent)
        if (data) event.preventDefault()
        if (event.shiftKey && event.key === 'Escape') onLeave()
        else send(data)
      }}
      onKeyUp={event => releases && send(terminalInput(event.nativeEvent, true))}
      onInput={event => (event.nativeEvent as InputEvent).isComposing || sendTyped()}
      onCompositionEnd={sendTyped}
      onPaste={event => {
        event.preventDefault()
        send(pastedInput(event.clipboardData.getData('text/plain')))
      }}
    />
  )
}

function PanelView({ panel: { lines, columns, at }, onClose }: { panel: Panel; onClose(): void }) {
  // A panel in the editor's place fits its content, but never shrinks under the user's hands.
  const widest = useRef(MIN_PANEL_COLUMNS)
  widest.current = Math.max(widest.current, ...lines.map(cellsIn))
  const width = at ? columns : Math.min(columns, widest.current)
  const place = at && { left: `${at.column}ch`, top: `calc(${at.row} * var(--pi-row))` }
  return (
    <div className={at ? 'pi-overlay' : 'pi-panel'} style={place}>
      <div className="pi-panel-body" style={{ width: `${width}ch` }}>
        <Lines lines={lines} />
      </div>
      <IconButton action="Close" onClick={onClose} />
    </div>
  )
}

export function Screen({ feed, composer }: { feed: Feed; composer: ComposerPort }): React.ReactNode {
  const screen = usePart(feed, 'screen')
  const field = useRef<HTMLTextAreaElement>(null)
  // A closed panel goes at once, so the user gets out even when its process no longer answers.
  const [closed, setClosed] = useState<string[]>([])
  const nameOf = (panel: Panel) => `${feed.epoch}/${panel.id}`
  const panels = screen?.panels.filter(panel => !closed.includes(nameOf(panel))) ?? []
  if (!screen || panels.length === 0) return null
  const close = (panel: Panel) => {
    setClosed([...closed, nameOf(panel)])
    feed.send({ type: 'dismiss', panel: panel.id })
  }
  return (
    <div
      className="pi-root pi-screen"
      role="dialog"
      aria-label={say('Pi package')}
      data-focused={screen.focused || undefined}
      onClick={() => getSelection()?.isCollapsed !== false && field.current?.focus({ preventScroll: true })}
    >
      <div className="pi-grid">
        {panels.map(panel => (
          <PanelView key={panel.id} panel={panel} onClose={() => close(panel)} />
        ))}
      </div>
      {screen.focused && (
        <Keyboard {...{ feed, composer, field }} releases={screen.keyReleases} onLeave={() => close(panels.at(-1)!)} />
      )}
    </div>
  )
}
