/**
 * Off-contract: follows and sets the model that DSH's web picker shows for a session.
 *
 * DSH has no event for a pick, and its one way to set a session's model also saves it as the user's default.
 */
import { AsyncLocalStorage } from 'node:async_hooks'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent, ModelSelection } from '@deepseek-ai/dsh-agent'
import { unwrapped } from './unwrapped.ts'

interface Sessions {
  selectModel(request: {
    rpcId: string
    payload: ModelSelection & { sessionId: string }
  }): Promise<{ result: { value?: { selected: ModelSelection } } }>
}

interface Defaults {
  currentSelection(): ModelSelection
  saveSelection(selection: ModelSelection): Promise<void>
}

export class Picker {
  private readonly ctx: Context
  private readonly own = new AsyncLocalStorage<true>()
  private select: Sessions['selectModel'] | undefined

  constructor(ctx: Context, picked: (sessionId: string, selection: ModelSelection) => Promise<void>) {
    this.ctx = ctx
    ctx.inject(['apiProxy', 'agentDefaultModel'], scoped => {
      const { sessions } = unwrapped<{ sessions?: Sessions }>(scoped.get('apiProxy'))
      const defaults = unwrapped<Defaults>(scoped.get('agentDefaultModel'))
      const { saveSelection } = defaults
      const selectModel = sessions?.selectModel
      if (!sessions || typeof selectModel !== 'function' || typeof saveSelection !== 'function') return
      const { own } = this
      scoped.effect(() => {
        this.select = request => own.run(true, () => selectModel.call(sessions, request))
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
          this.select = undefined
          Object.assign(sessions, { selectModel })
          Object.assign(defaults, { saveSelection })
        }
      })
    })
  }

  get default(): ModelSelection | undefined {
    return (this.ctx.get('agentDefaultModel') as Defaults | undefined)?.currentSelection()
  }

  /** Makes `selection` the session's own, where DSH has a place for that. The user's default stays. */
  async show(agent: Agent, selection: ModelSelection): Promise<void> {
    // Later DSH releases keep the selection on the agent, and take no change of model from `agent/request`.
    const { model } = agent as { model?: { select?(selection: ModelSelection): unknown } }
    if (typeof model?.select === 'function') await model.select(selection)
    else await this.select?.({ rpcId: crypto.randomUUID(), payload: { sessionId: agent.id, ...selection } })
  }
}
