/** Builds `ctx.ui` and the mode for the profile that DSH runs. */
import type { Pi } from '../../../vendor/types.ts'
import type { PiHost } from '../host.ts'
import type { OpenSession } from '../session/session.ts'
import { createDialogs } from './dialogs.ts'

export type UiBindings = Pick<Parameters<Pi.AgentSession['bindExtensions']>[0], 'uiContext' | 'mode'>

export async function createUi(host: PiHost, session: OpenSession): Promise<UiBindings> {
  const dialogs = createDialogs(host, session.id)
  if (host.options.surface === 'web') {
    const { createPageContext } = await import('./page/index.ts')
    return { uiContext: { ...createPageContext(host, session), ...dialogs }, mode: 'tui' }
  }
  const silent = session.pi.extensionRunner.getUIContext()
  if (host.options.surface !== 'none') return { uiContext: { ...silent, ...dialogs }, mode: 'rpc' }
  // Pi derives `hasUI` from this very object being in use, so `notify` has to go into it.
  silent.notify = dialogs.notify
  return { mode: 'print' }
}
