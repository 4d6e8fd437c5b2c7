/** Decides which servers a session should have. */
import { homedir } from 'node:os'
import { agentDir } from '../../common/home.ts'
import { parseEntry, type Server, serverKey, serverLabel } from './config/entry.ts'
import { projectFiles, userFiles } from '../../common/mcp-files.ts'
import { readLayers } from './config/layers.ts'
import type { Environment } from './config/references.ts'
import { messageOf } from '../../protocol/channel.ts'
import type { McpState } from '../../protocol/mcp.ts'

export interface Wanted extends Server {
  env: Environment
}

/** `state` is absent for a session that needs no extension process. `trusted` is its folder, if that is so anyway. */
export async function wantedServers(
  state: McpState | undefined,
  trusted: string | undefined,
): Promise<{ wanted: Wanted[]; problems: string[] }> {
  if (state?.takenOverBy) return { wanted: [], problems: [] }
  const project = state?.projectFiles ?? (trusted ? projectFiles(trusted) : [])
  const { servers, problems } = await readLayers([...userFiles(homedir(), agentDir()), ...project])
  const wanted = servers.map((server): Wanted => ({ ...server, env: process.env }))
  for (const { name, package: source, config } of state?.registered ?? []) {
    if (servers.some(server => serverKey(server.name) === serverKey(name))) continue
    try {
      wanted.push({ name, source, entry: parseEntry(config), env: state!.env })
    } catch (error) {
      problems.push(`${serverLabel({ name, source })} is skipped: ${messageOf(error)}`)
    }
  }
  return { wanted: wanted.filter(({ entry }) => entry.enabled !== false), problems }
}
