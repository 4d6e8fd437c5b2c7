/** Gives the `flags` of the config to the extensions that declared them. */
import type { PiHost } from '../host.ts'

export function applyFlags(host: PiHost): void {
  const { extensions, runtime } = host.resources.getExtensions()
  const declared = extensions.flatMap(extension => [...extension.flags.values()])
  for (const [key, value] of Object.entries(host.options.flags)) {
    const name = key.trim().replace(/^--/, '')
    const flag =
      declared.find(flag => flag.name === name) ?? declared.find(flag => flag.name.toLowerCase() === name.toLowerCase())
    const text = String(value)
    if (!flag) {
      const known = declared.map(flag => flag.name).join(', ') || 'none'
      host.report(`flags.${key} is not a flag of any loaded package (known flags: ${known})`, { severity: 'warning' })
    } else if (flag.type === 'string') runtime.flagValues.set(flag.name, text)
    else if (/^(true|false)$/i.test(text.trim())) runtime.flagValues.set(flag.name, /true/i.test(text))
    else
      host.report(`flags.${key} must be true or false`, { package: host.resources.packageOf(flag.extensionPath)?.name })
  }
}
