/** The extension process's part of MCP: it tells DSH what the packages have registered. */
import { pi } from '../../../vendor/pi.ts'
import { projectFiles } from '../../common/mcp-files.ts'
import type { McpState } from '../../protocol/mcp.ts'
import type { DshChannel } from '../process/channel.ts'
import type { Resources } from '../loader/resources.ts'
import type { Sessions } from '../session/sessions.ts'
import { reach } from '../../../vendor/members.ts'

function stateOf(resources: Resources): Omit<McpState, 'projectFiles'> {
  const { extensions, runtime } = resources.getExtensions()
  const owner = (path: string): string => resources.packageOf(path)?.name ?? path
  const rival = extensions.find(({ commands }) => commands.has('mcp'))
  const registered = runtime.mcpServers
    .list()
    .map(({ name, config, extensionPath }) => ({ name, config, package: owner(extensionPath) }))
  const env = registered.length > 0 ? process.env : {}
  return { takenOverBy: rival && owner(rival.path), registered, env }
}

export function serveMcp(channel: DshChannel, resources: Resources, sessions: Sessions): void {
  // A project with nothing to load counts as trusted, so a file that appears later has not been agreed to.
  let agreed: string[] | undefined
  sessions.beforeStart.push(() => void (agreed ??= sessions.projectTrusted ? projectFiles(resources.cwd) : []))
  channel.serve({ mcpState: () => ({ ...stateOf(resources), projectFiles: agreed ?? [] }) })

  // Pi calls this after every start, reload and registration, to complain that nothing connects the servers.
  const prototype = reach('ExtensionRunner.prototype', pi.ExtensionRunner.prototype)
  const complain = prototype.reportUnhandledMcpServers
  prototype.reportUnhandledMcpServers = function () {
    const session = sessions.current
    const isRoot = this === session?.pi.extensionRunner
    if (isRoot) channel.tell.mcpChanged(session.id)
    if (!isRoot || stateOf(resources).takenOverBy) complain.call(this)
  }
}
