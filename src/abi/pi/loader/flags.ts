/** Gives the `flags` of the config to the extensions that declared them. */
import type { LoadOptions } from '../../protocol/api.ts'
import type { DshChannel } from '../process/channel.ts'
import type { Resources } from './resources.ts'

export function applyFlags(channel: DshChannel, resources: Resources, flags: LoadOptions['flags']): void {
  const { extensions, runtime } = resources.getExtensions()
  const declared = extensions.flatMap(extension => [...extension.flags.values()])
  for (const [key, value] of Object.entries(flags)) {
    const name = key.trim().replace(/^--/, '')
    const flag =
      declared.find(flag => flag.name === name) ?? declared.find(flag => flag.name.toLowerCase() === name.toLowerCase())
    const text = String(value)
    if (!flag) {
      const known = declared.map(flag => flag.name).join(', ') || 'none'
      channel.report(`flags.${key} is not a flag of any loaded package (known flags: ${known})`, {
        severity: 'warning',
      })
    } else if (flag.type === 'string') runtime.flagValues.set(flag.name, text)
    else if (/^(true|false)$/i.test(text.trim())) runtime.flagValues.set(flag.name, /true/i.test(text))
    else
      channel.report(`flags.${key} must be true or false`, { package: resources.packageOf(flag.extensionPath)?.name })
  }
}
