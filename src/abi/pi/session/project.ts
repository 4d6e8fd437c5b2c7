/** Loads the resources in a project's `.pi` folder, if the project is trusted. */
import type { Pi } from '../../../vendor/types.ts'
import { settleLoad } from '../packages/resolve/assemble.ts'
import { resolveProject } from '../packages/resolve/project.ts'
import { projectTrust } from '../packages/resolve/trust.ts'
import type { SessionInfo } from '../../protocol/api.ts'
import { messageOf } from '../../protocol/channel.ts'
import type { PiHost } from '../host.ts'
import { createDialogs } from '../ui/dialogs.ts'

/** Runs after the user's packages have loaded and before the session exists. Sets `host.projectTrusted`. */
export async function loadProject(host: PiHost, session: SessionInfo): Promise<void> {
  const { cwd, options } = host
  const context = trustContext(host, session.id)
  const { trusted, skipped, decided } = await projectTrust({
    cwd,
    home: options.places.home,
    session: session.id,
    trustProject: options.trustProject,
    consult: () => consultPackages(host, context),
    ask: context.hasUI ? context.ui.select : undefined,
    warn: message => host.report(message, { severity: 'warning' }),
  })
  host.projectTrusted = trusted
  if (skipped) host.report(skipped, { severity: 'warning', quiet: decided })
  if (!trusted) return

  const { packages, problems } = await resolveProject({ ...host.resolveOptions, cwd })
  for (const problem of problems) host.channel.tell.report(problem)
  const failed = await host.resources.add(packages)
  if (await settleLoad(failed, host.resources.getExtensions().errors)) {
    host.report('a package of this project went back to its previous version; /pi reload loads it')
  }
}

function trustContext(host: PiHost, id: string): Pi.ProjectTrustContext {
  const { cwd } = host
  const { select, confirm, input, notify } = createDialogs(host, id)
  if (host.options.surface !== 'none') return { cwd, mode: 'rpc', hasUI: true, ui: { select, confirm, input, notify } }
  const nothing = async () => undefined
  return {
    cwd,
    mode: 'print',
    hasUI: false,
    ui: { select: nothing, confirm: async () => false, input: nothing, notify },
  }
}

/** Pi emits this event before it has a runner, with a function that it does not export. */
async function consultPackages(host: PiHost, context: Pi.ProjectTrustContext) {
  for (const { path, handlers } of host.resources.getExtensions().extensions) {
    for (const handler of (handlers.get('project_trust') ?? []) as Pi.ProjectTrustHandler[]) {
      try {
        const result = await handler({ type: 'project_trust', cwd: context.cwd }, context)
        if (result.trusted !== 'undecided') return result
      } catch (error) {
        host.report(`project_trust failed: ${messageOf(error)}`, { package: host.resources.packageOf(path)?.name })
      }
    }
  }
  return undefined
}
