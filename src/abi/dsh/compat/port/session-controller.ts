/** The web profile's sessions and model picker from DSH 0.1.5 on, which are its `sessionController`. */
import type { Agent, ModelSelection } from '@deepseek-ai/dsh-agent'
import type { Port, SessionPort, WebSessions } from './port.ts'
import { unwrapped } from './unwrapped.ts'

interface Controller extends WebSessions {
  /** Off-contract: private. The public `selectModel` also saves the user's default. */
  agents: { selectForNextRequest(agent: Agent, selection: ModelSelection): void }
}

export const controllerSessions: SessionPort['web'] = ctx => ctx.get('sessionController') as Controller | undefined

export const followController: Port['followPicker'] = (ctx, picked) => {
  let showing = false
  ctx.on('session/event', (session, { type, data }) => {
    if ((type as string) === 'model/selection' && !showing) void picked(session.id, data as ModelSelection)
  })
  return async (agent, selection) => {
    showing = true
    try {
      unwrapped<Controller | undefined>(ctx.get('sessionController'))?.agents.selectForNextRequest(agent, selection)
    } finally {
      showing = false
    }
  }
}
