/** The browser half: a Cordis plugin in DSH's page, started by `entry/client.js`. */
import { Dock } from './dock.tsx'
import type { DockProps, Host } from './host.ts'
import { Page } from './page.ts'
import { Settings } from './settings.tsx'
import { css as floating } from './floating.css'
import { css as session } from './session.css'
import { css as settings } from './settings.css'
import { css as text } from './text.css'
import { Toasts } from './toasts.tsx'
import { registerInserts, registerMessages } from './transcript.tsx'

export const name = 'pi2dsh'
export const inject = ['connection', 'sessions', 'slots']

export function apply(host: Host): void {
  const page = new Page(host)
  const toasts = new Toasts()
  host.effect(() => {
    const style = document.head.appendChild(document.createElement('style'))
    style.textContent = text + session + floating + settings
    return () => style.remove()
  })
  page.fill({ name: 'conversation.input.dock', id: name, order: 100 }, (props: DockProps) => (
    <Dock {...props} page={page} toasts={toasts} />
  ))
  page.fill({ name: 'settings.section', id: name, order: 50, label: () => 'Pi' }, () => <Settings page={page} />)
  registerMessages(page)
  registerInserts(page)
}
