/** The models of the extension process: Pi's own providers, with DSH's routes beside them. */
import { join } from 'node:path'
import { pi } from '../../../vendor/pi.ts'
import type { Pi, PiAi } from '../../../vendor/types.ts'
import type { HostSelection } from '../../protocol/models.ts'
import type { PiHost } from '../host.ts'
import { Catalog } from './catalog.ts'
import { Logins } from './logins.ts'
import { RouteStreams } from './route-stream.ts'
import { Selection } from './selection.ts'

interface Models {
  catalog: Catalog
  selection: Selection
}

let started: Promise<Models>

async function start(host: PiHost): Promise<Models> {
  const modelsStorePath = join(host.options.places.home, 'models-store.json')
  const catalog = new Catalog(host, await pi.ModelRuntime.create({ refreshOnCreate: false, modelsStorePath }))
  const selection = new Selection(host, catalog)
  const streams = new RouteStreams(host, catalog)
  const logins = new Logins(host, catalog)
  host.beforeExit.push(settleLogins)
  host.channel.serve({
    async refreshRoutes(fetch) {
      await catalog.refresh({ allowNetwork: false })
      if (fetch.length > 0) await catalog.fetch(fetch)
    },
    hostModelsChanged: () => catalog.exchange(),
    modelPicked: (id, picked) => host.loops.get(id)?.sync({ model: picked }),
    streamRoute: (request, emit, signal) => streams.serve(request, emit, signal),
    loginProviders: () => logins.providers(),
    login: (provider, method, show, signal) => logins.login(provider, method, show, signal),
    answerLogin: (promptId, answer) => logins.answer(promptId, answer),
    logout: provider => logins.logout(provider),
    loginToken: provider => logins.token(provider),
  })
  return { catalog, selection }
}

/** Waits for a refresh that is under way. Its new token is the only valid one, and must reach auth.json. */
export async function settleLogins(): Promise<void> {
  await (await started)?.catalog.runtime.settleCredentialWrites()
}

export function serveModels(host: PiHost): void {
  started = start(host)
  host.afterLoad.push(async () => {
    const { catalog } = await started
    await catalog.addPending()
    // Pi's own text is left out, because it can quote a key.
    if (/^(Failed to \w+|Invalid) models\.json/.test(catalog.runtime.getError() ?? '')) {
      const file = join(pi.getAgentDir(), 'models.json')
      host.report(`${file} is not a valid models file, so its providers are left out. Repair it.`, {
        severity: 'warning',
      })
    }
    // Pi fetches catalogs at its start in the modes that have a picker, and not in print mode.
    if (host.options.surface === 'web') catalog.fetchInUse().catch(() => {})
  })
}

export const modelRuntime = async (): Promise<Pi.ModelRuntime> => (await started).catalog.runtime

/** The model options of `createAgentSession` for a session that starts on `selection`. */
export async function modelOptions(selection: HostSelection | undefined): Promise<Pi.CreateAgentSessionOptions> {
  const { catalog } = await started
  await catalog.addPending()
  return {
    modelRuntime: catalog.runtime,
    model: selection && (await catalog.modelFor(selection)),
    thinkingLevel: selection?.thinkingLevel,
  }
}

/** DSH's selection for the session has changed. */
export async function adoptModel(session: Pi.AgentSession, selection: HostSelection): Promise<void> {
  // A package may have chosen again since DSH heard of that choice.
  if (!selection.fromPi) await (await started).selection.adopt(session, selection)
}

/** The name of DSH's route for `model`. DSH has that route once this resolves. */
export async function routeOfModel(model: PiAi.Model<PiAi.Api>): Promise<string> {
  const { catalog } = await started
  await catalog.offer(model)
  return catalog.routeFor(model)
}
