/** The extension process's part of MCP: it tells DSH what the packages have registered. */
import { pi } from '../../../vendor/pi.ts'
import { projectFiles } from '../../common/mcp-files.ts'
import type { McpState } from '../../protocol/mcp.ts'
import type { PiHost } from '../host.ts'

function stateOf({ resources }: PiHost): Omit<McpState, 'projectFiles'> {
  const { extensions, runtime } = resources.getExtensions()
  const owner = (path: string): string => resources.packageOf(path)?.name ?? path
  const rival = extensions.find(({ commands }) => commands.has('mcp'))
  const registered = runtime.mcpServers
    .list()
    .map(({ name, config, extensionPath }) => ({ name, config, package: owner(extensionPath) }))
  const env = registered.length > 0 ? process.env : {}
  return { takenOverBy: rival && owner(rival.path), registered, env }
}

export function serveMcp(host: PiHost): void {
  // A project with nothing to load counts as trusted, so a file that appears later has not been agreed to.
  let agreed: string[] | undefined
  host.beforeStart.push(() => void (agreed ??= host.projectTrusted ? projectFiles(host.cwd) : []))
  host.channel.serve({ mcpState: () => ({ ...stateOf(host), projectFiles: agreed ?? [] }) })

  // Pi calls this after every start, reload and registration, to complain that nothing connects the servers.
  const { prototype } = pi.ExtensionRunner
  const complain = prototype.reportUnhandledMcpServers
  prototype.reportUnhandledMcpServers = function () {
    const { session } = host
    const isRoot = this === session?.pi.extensionRunner
    if (isRoot) host.channel.tell.mcpChanged(session.id)
    if (!isRoot || stateOf(host).takenOverBy) complain.call(this)
  }
}
