/** Opens and closes the Pi session that stands for a DSH session. */
import { pi } from '../../../vendor/pi.ts'
import type { Pi } from '../../../vendor/types.ts'
import type { SessionInfo } from '../../protocol/api.ts'
import { patchCompaction, serveCompaction } from '../loop/compaction.ts'
import { contributionsOf } from '../loader/contributions.ts'
import { applyFlags } from '../loader/flags.ts'
import type { PiHost } from '../host.ts'
import { LogMirror } from './log-mirror.ts'
import { PiLoop } from '../loop/loop.ts'
import { modelOptions } from '../models/index.ts'
import { loadProject } from './project.ts'
import { commandActions } from './replacement.ts'
import { openSideFile } from './side-file.ts'
import { createUi } from '../ui/context.ts'

export interface OpenSession {
  id: string
  pi: Pi.AgentSession
  loop: PiLoop
  /** DSH's title, as last seen. */
  title?: string
}

export interface OpenOptions {
  previousSessionFile?: string
  seed?: Parameters<typeof openSideFile>[2]
  setup?: (manager: Pi.SessionManager) => Promise<void>
}

export async function openSession(host: PiHost, info: SessionInfo, options: OpenOptions = {}): Promise<OpenSession> {
  const { id, title } = info
  const sessionManager = openSideFile(host, info, options.seed)
  const mirror = new LogMirror(sessionManager)
  const unlogged = mirror.unlogged(info.keys)
  const from = mirror.firstMissing(info.keys)
  if (from < info.keys.length) await host.channel.call.history(id, from, item => void mirror.import(item))
  for (const entering of unlogged) host.channel.tell.append(id, entering)
  if (title && title !== sessionManager.getSessionName()) sessionManager.appendSessionInfo(title)

  applyFlags(host)
  const { previousSessionFile = sessionManager.getHeader()?.parentSession } = options
  const replaces = options.previousSessionFile !== undefined || info.reason === 'fork'
  const { session: agent } = await pi.createAgentSession({
    cwd: host.cwd,
    sessionManager,
    resourceLoader: host.resources,
    settingsManager: pi.SettingsManager.create(host.cwd, pi.getAgentDir(), { projectTrusted: host.projectTrusted }),
    sessionStartEvent: { type: 'session_start', reason: info.reason, ...(replaces && { previousSessionFile }) },
    ...(await modelOptions(info.host.model)),
  })
  const loop = new PiLoop(host, id, agent, mirror)
  const session: OpenSession = (host.session = { id, pi: agent, loop, title })
  patchCompaction(host, loop)
  await loop.sync({ ...info.host, model: undefined })
  agent.subscribe(event => {
    if (event.type !== 'session_info_changed' || !event.name || event.name === session.title) return
    session.title = event.name
    host.channel.tell.rename(id, event.name)
  })
  if (options.setup) {
    await options.setup(sessionManager)
    agent.refreshContext()
  }
  for (const hook of host.beforeStart) await hook(session)
  await agent.bindExtensions({
    ...(await createUi(host, session)),
    commandContextActions: commandActions(host, session, { open: openSession, close: closeSession }),
    shutdownHandler: () => host.channel.tell.shutdown(id),
    onError({ extensionPath, event, error }) {
      host.report(`${event} failed: ${error}`, { package: host.resources.packageOf(extensionPath)?.name })
    },
  })
  return session
}

export async function closeSession(host: PiHost, event: Omit<Pi.SessionShutdownEvent, 'type'>): Promise<void> {
  const { session } = host
  if (!session) return
  session.loop.dispose()
  await session.pi.waitForIdle()
  await session.pi.extensionRunner.emit({ type: 'session_shutdown', ...event })
  session.pi.dispose()
  host.session = undefined
}

export function serveSessions(host: PiHost): void {
  serveCompaction(host)
  host.channel.serve({
    async open(info) {
      await loadProject(host, info)
      await openSession(host, info)
      return contributionsOf(host)
    },
    changedTools: () => host.session!.loop.changedTools(),
    async close(reason) {
      await closeSession(host, { reason })
      for (const hook of host.beforeExit) await hook()
    },
    retitle(id, title) {
      const { session } = host
      if (session?.id !== id || session.title === title) return
      session.title = title
      session.pi.setSessionName(title)
    },
  })
}
