/** Off-contract: the web profile's sessions and model picker in DSH 0.1.0, through the API that its page calls. */
import { AsyncLocalStorage } from 'node:async_hooks'
import { randomUUID } from 'node:crypto'
import type { ModelSelection } from '@deepseek-ai/dsh-agent'
import type { Port, SessionPort } from './port.ts'
import { unwrapped } from './unwrapped.ts'

type Endpoint<Payload = object, Value = unknown> = (request: {
  rpcId: string
  payload: Payload
}) => Promise<{ result: { ok: boolean; value?: Value; error?: { message: string } } }>

interface ApiProxy {
  sessions: {
    create: Endpoint
    fork: Endpoint
    selectModel: Endpoint<ModelSelection & { sessionId: string }, { selected: ModelSelection }>
  }
}

interface Defaults {
  saveSelection(selection: ModelSelection): Promise<void>
}

async function call(endpoint: Endpoint, payload: object): Promise<void> {
  const { result } = await endpoint({ rpcId: randomUUID(), payload })
  if (!result.ok) throw new Error(result.error?.message)
}

export const proxySessions: SessionPort['web'] = ctx => {
  const { sessions } = (ctx.get('apiProxy') as ApiProxy | undefined) ?? {}
  return (
    sessions && { create: request => call(sessions.create, request), fork: request => call(sessions.fork, request) }
  )
}

/** There is no event for a pick, and the one way to set a session's model also saves it as the user's default. */
export const followProxy: Port['followPicker'] = (ctx, picked) => {
  const own = new AsyncLocalStorage<true>()
  let select: ApiProxy['sessions']['selectModel'] | undefined
  ctx.inject(['apiProxy', 'agentDefaultModel'], scoped => {
    const { sessions } = unwrapped<ApiProxy>(scoped.get('apiProxy'))
    const defaults = unwrapped<Defaults>(scoped.get('agentDefaultModel'))
    const { saveSelection } = defaults
    const { selectModel } = sessions
    scoped.effect(() => {
      select = request => own.run(true, () => selectModel.call(sessions, request))
      sessions.selectModel = async request => {
        const response = await selectModel.call(sessions, request)
        const selected = response.result.value?.selected
        if (selected) await picked(request.payload.sessionId, selected)
        return response
      }
      defaults.saveSelection = async function (selection) {
        if (!own.getStore()) await saveSelection.call(this, selection)
      }
      return () => {
        select = undefined
        Object.assign(sessions, { selectModel })
        Object.assign(defaults, { saveSelection })
      }
    })
  })
  return async ({ id: sessionId }, selection) =>
    void (await select?.({ rpcId: randomUUID(), payload: { sessionId, ...selection } }))
}
