/** Loads the resources in a project's `.pi` folder, if the project is trusted. */
import { resolveProject } from '../packages/project.ts'
import type { SessionInfo } from '../protocol/api.ts'
import type { PiHost } from './host.ts'

/** Runs after the user's packages have loaded and before the session exists. Sets `host.projectTrusted`. */
export async function loadProject(host: PiHost, _session: SessionInfo): Promise<void> {
  host.projectTrusted = host.options.trustProject
  if (!host.projectTrusted) return
  const { packages, problems } = await resolveProject({ ...host.resolveOptions, cwd: host.cwd })
  for (const problem of problems) host.channel.tell.report(problem)
  await host.resources.add(packages)
}
