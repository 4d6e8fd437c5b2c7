/**
 * Takes a throwaway session through one turn, so that a spare has compiled that code when its real session comes.
 * It runs before any package has loaded, writes nothing and sends nothing to DSH.
 */
import { pi } from '../../../vendor/pi.ts'
import type { Advance } from '../../protocol/loop.ts'
import type { PiHost } from '../host.ts'
import { LogMirror } from '../session/log-mirror.ts'
import { PiLoop } from './loop.ts'
import { toPiModel } from '../models/host-routes.ts'
import { modelRuntime } from '../models/index.ts'

const NAME = 'rehearsal'

const step = (claimed: Advance['claimed']): Advance => ({ host: {}, claimed, concluded: false, required: false })

export async function rehearse(host: PiHost): Promise<void> {
  const { cwd, resources } = host
  const { session } = await pi.createAgentSession({
    cwd,
    model: toPiModel(NAME, NAME, { id: NAME, name: NAME, input: ['text'], levels: [] }),
    modelRuntime: await modelRuntime(),
    resourceLoader: resources,
    sessionManager: pi.SessionManager.inMemory(cwd),
    settingsManager: pi.SettingsManager.inMemory({}, { projectTrusted: false }),
  })
  const loop = new PiLoop(host, NAME, session, new LogMirror(session.sessionManager))
  await loop.sync({ prompt: NAME, tools: [{ name: 'read', description: NAME, parameters: {} }] })
  await session.bindExtensions({})
  await loop.advance(step([{ key: NAME, message: { role: 'user', content: NAME, timestamp: 0 } }]))
  await loop.request(NAME)
  await loop.answer!.finish([{ type: 'finish', reason: { kind: 'stop' } }])
  await loop.advance(step([]))
  loop.dispose()
  session.dispose()
  // The session has used up the loader's runtime.
  await resources.renew()
  ;(await import('../ui/page/index.ts')).warmUp()
}
