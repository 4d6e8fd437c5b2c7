/** DSH's part of the web page. Other profiles load none of it. */
import type { Host } from '../../main.ts'
import type { Boards } from './displays.ts'
import { Health } from './health.ts'

export function installWeb(host: Host): void {
  if (host.profile !== 'web') return
  const { ctx } = host
  const health = new Health(message => host.reportFailure(message))
  const loading = import('./displays.ts').then(({ Boards }) => new Boards(host))
  // Callbacks on one promise run in the order they were added, so nothing is lost or reordered during the import.
  const use = (action: (boards: Boards) => unknown): void =>
    void loading.then(action).catch(error => host.reportFailure(error))

  ctx.on('pi2dsh/process', running =>
    running.channel.serve({
      displayOpened: id => use(boards => boards.attach(id, running)),
      displayClosed: id => use(boards => boards.detach(id, running)),
      needsDrawing: id => use(boards => boards.of(id).invalidate()),
      setDraft: (id, draft) => use(boards => boards.of(id).post({ type: 'draft', ...draft })),
      async pageFault(id, signal) {
        const boards = await loading
        return health.fault(() => boards.isWatched(id), signal)
      },
    }),
  )
  ctx.on('pi2dsh/notice', (notice, id) => use(boards => boards.notify(notice, id)))
  ctx.on('pi2dsh/moved', (from, to) => use(boards => boards.of(from.id).post({ type: 'open', sessionId: to.id })))
  ctx.on('session/event', ({ id }, { type }) => void (type === 'user/message' && use(boards => boards.logged(id))))
  ctx.on('agent/disposed', ({ agent }) => use(boards => boards.forget(agent.id)))
  ctx.inject(['connection', 'webServer'], scope =>
    use(boards =>
      import('./endpoints.ts')
        .then(({ serveEndpoints }) => serveEndpoints(scope, host, boards, health))
        .catch(error => health.fail(error)),
    ),
  )
}
