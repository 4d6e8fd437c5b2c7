/** Makes `pi`, by PATH or by `process.argv[1]`, start the pinned Pi, and serves the processes that it starts. */
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { mkdtempSync, rmSync } from 'node:fs'
import { createServer } from 'node:net'
import { tmpdir } from 'node:os'
import { delimiter, join } from 'node:path'
import { hostModules } from '../../../../vendor/pi.ts'
import type { PiAi } from '../../../../vendor/types.ts'
import { DSH_API } from '../../../convert/messages.ts'
import { messageOf } from '../../../protocol/channel.ts'
import type { PiHost } from '../../host.ts'
import { routeOf, toPiModel } from '../../models/host-routes.ts'
import { modelOptions, routeOfModel } from '../../models/index.ts'
import { loadedPackages } from '../installed.ts'
import { ensureInstallation, LOADED_MODULES } from './installation.ts'
import { channelOver, type Inheritance, type ParentApi, SOCKET_VARIABLE } from './link.ts'

type Model = PiAi.Model<PiAi.Api>

/** Built from named fields, because a package's model may hold a key in its headers or its URL. */
async function throughDsh(model: Model): Promise<Model> {
  if (routeOf(model) !== undefined) return model
  const { provider, id, name, input, contextWindow, maxTokens, reasoning, thinkingLevelMap, cost } = model
  const info = { id, name, input, contextWindow, maxTokens, levels: [] }
  return { ...toPiModel(provider, await routeOfModel(model), info), reasoning, thinkingLevelMap, cost }
}

async function inheritance(host: PiHost): Promise<Inheritance> {
  const runtime = host.session?.pi.modelRuntime ?? (await modelOptions(host, undefined)).modelRuntime!
  const registered = runtime.getRegisteredProviderIds()
  const lent = runtime
    .getAvailableSnapshot()
    .filter(({ api, provider }) => api === DSH_API || registered.includes(provider))
  const models = Map.groupBy(await Promise.all(lent.map(throughDsh)), model => model.provider)
  const model = host.session?.pi.model
  return {
    providers: [...models].map(([id, own]) => ({ id, name: runtime.getProvider(id)?.name || id, models: own })),
    model: model && { provider: model.provider, id: model.id },
    packages: loadedPackages(host),
  }
}

/** In the temporary folder, because a socket's path is limited to about 100 bytes. */
function socketPath(host: PiHost): string {
  if (process.platform === 'win32') return `\\\\.\\pipe\\pi2dsh-${randomUUID()}`
  const folder = mkdtempSync(join(tmpdir(), 'pi2dsh-'))
  process.on('exit', () => rmSync(folder, { recursive: true, force: true }))
  host.channel.tell.removeAfterExit(folder)
  return join(folder, 'pi.sock')
}

async function listen(host: PiHost): Promise<void> {
  let connected = 0
  const server = createServer(socket => {
    host.channel.tell.spawned(++connected)
    socket.on('close', () => host.channel.tell.spawned(--connected))
    channelOver<object, ParentApi>(socket).serve({
      inherit: () => inheritance(host),
      streamHost: (...args) => host.channel.call.streamHost(...args),
    })
  })
  const path = (process.env[SOCKET_VARIABLE] = socketPath(host))
  await once(server.listen(path), 'listening')
}

export function serveSpawned(host: PiHost): void {
  const warn = (error: unknown): void =>
    host.report(`a pi command that a package starts cannot use DSH's models: ${messageOf(error)}`, {
      severity: 'warning',
    })
  Object.defineProperty(globalThis, Symbol.for(LOADED_MODULES), { value: hostModules })
  try {
    const { bin, cli } = ensureInstallation(host.options.places.home)
    process.argv[1] = cli
    process.env.PATH = [bin, process.env.PATH].filter(Boolean).join(delimiter)
  } catch (error) {
    warn(error)
  }
  listen(host).catch(warn)
}
