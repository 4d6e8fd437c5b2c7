/** Keeps the model and thinking level of a Pi session equal to those of its DSH session, whichever side changes them. */
import { pi } from '../../../vendor/pi.ts'
import type { Pi } from '../../../vendor/types.ts'
import type { ModelSelection, ThinkingLevel } from '../../protocol/models.ts'
import type { Catalog, ModelParts } from './catalog.ts'
import { reach } from '../../../vendor/members.ts'

const prototype = reach('AgentSession.prototype', pi.AgentSession.prototype)
const { setModel, setThinkingLevel } = prototype

export class Selection {
  private readonly catalog: Catalog
  /** The level that DSH chose along with a model, which stands in for the default that Pi's `setModel` applies. */
  private readonly adoptedLevels = new WeakMap<Pi.AgentSession, ThinkingLevel>()

  constructor({ channel, loops }: ModelParts, catalog: Catalog) {
    this.catalog = catalog
    const { adoptedLevels } = this
    const idOf = (session: Pi.AgentSession) => loops.values().find(loop => loop.session === session)?.id

    // On the prototype, so that every session that follows a DSH agent is covered, however it was made.
    prototype.setModel = async function (this: Pi.AgentSession, model, options) {
      if (idOf(this)) await catalog.offer(model)
      return setModel.call(this, model, options)
    }
    // Pi's `setModel` calls this too, after the change and before any handler runs.
    prototype.setThinkingLevel = function (this: Pi.AgentSession, level, options) {
      const adopted = adoptedLevels.get(this)
      adoptedLevels.delete(this)
      setThinkingLevel.call(this, adopted ?? level, options)
      const { model, thinkingLevel } = this
      const id = idOf(this)
      if (adopted || !id || !model) return
      channel.tell.modelChosen(id, { provider: catalog.routeFor(model), model: model.id, thinkingLevel })
    }
  }

  /** Takes over DSH's selection, with the events that a choice in Pi's own picker gives. */
  async adopt(session: Pi.AgentSession, selection: ModelSelection): Promise<void> {
    const model = await this.catalog.modelFor(selection)
    const { thinkingLevel = 'off' } = selection
    const { provider, id } = session.model ?? {}
    if ((provider === model.provider && id === model.id) || !session.modelRuntime.hasConfiguredAuth(model.provider)) {
      session.agent.state.model = model
      return setThinkingLevel.call(session, thinkingLevel)
    }
    this.adoptedLevels.set(session, thinkingLevel)
    try {
      await setModel.call(session, model)
    } catch {
      // The login has gone since Pi last looked. The request will say so.
      session.agent.state.model = model
    } finally {
      this.adoptedLevels.delete(session)
    }
  }
}
