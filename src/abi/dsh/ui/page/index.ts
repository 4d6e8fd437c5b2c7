/** DSH's part of the web page. Other profiles load none of it. */
import type { Displays } from './displays.ts'
import { PageHealth } from './health.ts'
import type { Context } from '@deepseek-ai/cordis'
import type { Problems } from '../../process/problems.ts'
import type { Sessions } from '../../session/sessions.ts'
import type { Work } from '../../work/work.ts'
import type { Endpoints } from './endpoints.ts'

export function installPage(
  ctx: Context,
  problems: Problems,
  sessions: Sessions,
  work: Work,
  more: Partial<Endpoints>,
): void {
  const health = new PageHealth(message => problems.reportFailure(message))
  const loading = import('./displays.ts').then(({ Displays }) => new Displays(sessions))
  // Callbacks on one promise run in the order they were added, so nothing is lost or reordered during the import.
  const use = (action: (displays: Displays) => unknown): void =>
    void loading.then(action).catch(error => problems.reportFailure(error))

  ctx.on('pi2dsh/process', running =>
    running.channel.serve({
      displayOpened: id => use(displays => displays.attach(id, running)),
      displayClosed: id => use(displays => displays.detach(id, running)),
      needsDrawing: id => use(displays => displays.of(id).invalidate()),
      setDraft: (id, draft) => use(displays => displays.of(id).post({ type: 'draft', ...draft })),
      async pageFault(id, signal) {
        const displays = await loading
        return health.fault(() => displays.isWatched(id), signal)
      },
    }),
  )
  ctx.on('pi2dsh/notice', (notice, id) => use(displays => displays.notify(notice, id)))
  ctx.on('pi2dsh/guard-asks', ({ id }, asks) => use(displays => displays.of(id).set({ guardAsks: asks || null })))
  ctx.on('pi2dsh/asks-secret', (id, asks) => use(displays => displays.of(id).set({ asksSecret: asks || null })))
  ctx.on('pi2dsh/moved', (from, to) => use(displays => displays.of(from.id).post({ type: 'open', sessionId: to.id })))
  ctx.on('session/event', ({ id }, { type }) => void (type === 'user/message' && use(displays => displays.logged(id))))
  ctx.on('agent/disposed', ({ agent }) => use(displays => displays.forget(agent.id)))
  ctx.inject(['connection', 'webServer'], scope =>
    use(displays =>
      import('./endpoints.ts')
        .then(({ serveEndpoints }) =>
          serveEndpoints(scope, {
            displays,
            health,
            sessions,
            work,
            more,
          }),
        )
        .catch(error => health.fail(error)),
    ),
  )
}
