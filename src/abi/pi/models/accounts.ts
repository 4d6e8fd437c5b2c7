/**
 * Further accounts of a provider. auth.json holds each as `<provider>@<label>`, an entry that Pi keeps and does not use.
 * Every label has a runtime of its own, in which that entry is the provider's, so Pi's code signs in, refreshes under
 * its lock and makes requests as it does for the first account.
 */
import { join } from 'node:path'
import { reach } from '../../../vendor/members.ts'
import type { Pi, PiAi } from '../../../vendor/types.ts'
import { accountId, splitAccount } from '../../protocol/logins.ts'

export interface Account {
  runtime: Pi.ModelRuntime
  provider: string
  label?: string
}

function labelled(store: PiAi.CredentialStore, label: string): PiAi.CredentialStore {
  return {
    read: (provider, ...rest) => store.read(accountId(provider, label), ...rest),
    modify: (provider, ...rest) => store.modify(accountId(provider, label), ...rest),
    delete: (provider, ...rest) => store.delete(accountId(provider, label), ...rest),
    list: async options =>
      (await store.list(options)).flatMap(info => {
        const account = splitAccount(info.providerId)
        return account.label === label ? [{ ...info, providerId: account.provider }] : []
      }),
  }
}

/** Gives `to` what a package has registered for the provider in `from`. */
function shareRegistration(from: Pi.ModelRuntime, to: Pi.ModelRuntime, id: string): void {
  const [native, config] = [from.getRegisteredNativeProvider(id), from.getRegisteredProviderConfig(id)]
  if (native && native !== to.getRegisteredNativeProvider(id)) to.registerNativeProvider(native)
  else if (config && !to.getRegisteredProviderConfig(id)) to.registerProvider(id, config)
}

interface Parts {
  main: Pi.ModelRuntime
  home: string
  create(options: Pi.CreateModelRuntimeOptions): Promise<Pi.ModelRuntime>
  /** Whether the main runtime's provider of that id stands for a route of DSH. */
  isHostRoute(id: string): boolean
}

export class Accounts {
  private readonly parts: Parts
  private readonly runtimes = new Map<string, Promise<Pi.ModelRuntime>>()

  constructor(parts: Parts) {
    this.parts = parts
  }

  /** `id` is that of a provider, for its first account, or of a further one. */
  async find(id: string): Promise<Account> {
    const { main, home, create, isHostRoute } = this.parts
    const { provider, label } = splitAccount(id)
    if (!label || (main.getProvider(id) && !isHostRoute(id))) return { runtime: main, provider: id }
    if (!this.runtimes.has(label)) {
      const credentials = labelled(reach('ModelRuntime', main).credentials, label)
      const modelsStorePath = join(home, `models-store-${label}.json`)
      this.runtimes.set(label, create({ credentials, modelsStorePath }))
    }
    const runtime = await this.runtimes.get(label)!
    if (!isHostRoute(provider)) shareRegistration(main, runtime, provider)
    return { runtime, provider, label }
  }

  /** The further accounts that are signed in. */
  async list(): Promise<Account[]> {
    const stored = await this.parts.main.listCredentials().catch(() => [])
    const further = stored.filter(({ providerId }) => splitAccount(providerId).label)
    return (await Promise.all(further.map(({ providerId }) => this.find(providerId)))).filter(({ label }) => label)
  }
}
