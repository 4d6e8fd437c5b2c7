/** Notices. Short news goes by itself; an error or anything long stays until it is closed. */
import { useEffect, useSyncExternalStore } from 'react'
import type { Severity } from '../../protocol/ui.ts'
import { IconButton } from './controls.tsx'
import { Prose } from './lines.tsx'

const MAX_SHOWN = 5
const SHOWN_MS = { info: 6000, warning: 12_000 }
const LONG_TEXT = 200

interface Toast {
  id: number
  text: string
  severity: Severity
}

/** Belongs to the page, so a notice outlasts the move to another session that often follows it. */
export class Toasts {
  list: Toast[] = []
  private lastId = 0
  private readonly listeners = new Set<() => void>()

  readonly subscribe = (listener: () => void): (() => void) => {
    this.listeners.add(listener)
    return () => this.listeners.delete(listener)
  }

  add(text: string, severity: Severity): void {
    const list = [...this.list.filter(toast => toast.text !== text), { id: ++this.lastId, text, severity }]
    const dropped = list.length > MAX_SHOWN && (list.slice(0, -1).find(toast => toast.severity === 'info') ?? list[0])
    this.set(list.filter(toast => toast !== dropped))
  }

  remove(id: number): void {
    this.set(this.list.filter(toast => toast.id !== id))
  }

  private set(list: Toast[]): void {
    this.list = list
    for (const listener of this.listeners) listener()
  }
}

function ToastView({ toasts, toast: { id, text, severity } }: { toasts: Toasts; toast: Toast }) {
  const block = text.includes('\n')
  useEffect(() => {
    if (severity === 'error' || block || text.length > LONG_TEXT) return
    const timer = setTimeout(() => toasts.remove(id), SHOWN_MS[severity])
    return () => clearTimeout(timer)
  }, [toasts, id, text, severity, block])
  return (
    <div className="pi-toast" role={severity === 'info' ? 'status' : 'alert'} data-severity={severity}>
      <span className="pi-dot" data-state={severity} />
      <div className={block ? 'pi-prose pi-block' : 'pi-prose'}>
        <Prose text={text} />
      </div>
      <IconButton action="Close" onClick={() => toasts.remove(id)} />
    </div>
  )
}

export function ToastStack({ toasts }: { toasts: Toasts }): React.ReactNode {
  const list = useSyncExternalStore(toasts.subscribe, () => toasts.list)
  return (
    <div className="pi-root pi-toasts">
      {list.map(toast => (
        <ToastView key={toast.id} toasts={toasts} toast={toast} />
      ))}
    </div>
  )
}
