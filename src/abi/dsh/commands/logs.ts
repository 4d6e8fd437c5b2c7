/** `/pi logs [name]`. */
import { type Logs, SHARED_LOG } from '../../common/logs.ts'
import type { PackageStatus } from '../../protocol/api.ts'

const LINES_OF_ONE = 200
const LINES_OF_EACH = 20
const MAX_LINE_LENGTH = 1000

export function showLogs(logs: Logs, packages: PackageStatus[], typed: string): string {
  const written = logs.names()
  // The folder also holds the logs of other profiles, and of packages that are no longer listed.
  const current = packages.length > 0 ? [...packages.map(({ name }) => name), SHARED_LOG] : written
  const show = (name: string, count: number): string => {
    const lines = logs.tail(name, count).map(line => `  ${line.slice(0, MAX_LINE_LENGTH)}`)
    return [`${name} (${logs.fileOf(name)})`, ...lines].join('\n')
  }
  if (!typed) {
    const shown = written.filter(name => current.includes(name)).map(name => show(name, LINES_OF_EACH))
    return shown.join('\n\n') || 'No package has written anything.'
  }
  const names = [...new Set([...current, ...written])]
  const name = names.find(each => each === typed) ?? names.find(each => each.toLowerCase() === typed.toLowerCase())
  if (!name) throw new Error(`No package or log has that name. Use one of: ${names.join(', ') || SHARED_LOG}.`)
  return written.includes(name) ? show(name, LINES_OF_ONE) : `${name} has written nothing.`
}
