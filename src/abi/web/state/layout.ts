/** Tells a session's process how many character cells the page has room for. */
import { useEffect, type RefObject } from 'react'
import type { Layout } from '../../protocol/ui.ts'
import type { Feed } from './feed.ts'

/** In pixels; the style sheets have the matching paddings and margins. */
const ROOM = { besideDock: 26, besideCard: 58, besidePanel: 68, aroundScreen: 48, keyRow: 24 }
const MAX_PANEL_COLUMNS = 100
const MIN_CELLS = 10

/** `dock` is as wide as the docks; its child is one character cell. */
function measure(dock: HTMLElement): Layout {
  const cell = dock.firstElementChild!.getBoundingClientRect()
  const across = (pixels: number) => Math.max(MIN_CELLS, Math.floor(pixels / cell.width))
  return {
    columns: across(dock.offsetWidth - ROOM.besideDock),
    cardColumns: across(dock.offsetWidth - ROOM.besideCard),
    panelColumns: Math.min(MAX_PANEL_COLUMNS, across(innerWidth - ROOM.besidePanel)),
    screen: {
      columns: across(innerWidth - ROOM.aroundScreen),
      rows: Math.max(MIN_CELLS, Math.floor((innerHeight - 2 * ROOM.aroundScreen - ROOM.keyRow) / cell.height)),
    },
    dark: document.documentElement.style.colorScheme === 'dark',
  }
}

export function useLayoutReport(feed: Feed, ruler: RefObject<HTMLElement>): void {
  useEffect(() => {
    const dock = ruler.current!
    let reported = ''
    const report = () => {
      // DSH hides the docks while it asks a question.
      if (dock.offsetWidth === 0) return
      const layout = measure(dock)
      if (JSON.stringify(layout) === reported) return
      reported = JSON.stringify(layout)
      feed.send({ type: 'layout', layout })
    }
    const size = new ResizeObserver(report)
    const theme = new MutationObserver(report)
    size.observe(dock)
    theme.observe(document.documentElement, { attributeFilter: ['style'] })
    addEventListener('resize', report)
    return () => {
      size.disconnect()
      theme.disconnect()
      removeEventListener('resize', report)
    }
  }, [feed, ruler])
}
