/** The few changes that the bridge makes to the `ExtensionAPI` that Pi hands to a factory. */
import type { Pi } from '../../../vendor/types.ts'
import type { CapabilityName } from '../../protocol/capabilities/index.ts'
import { messageOf } from '../../protocol/channel.ts'
import { GUARD_EVENTS, SHUTDOWN_HANDLER_MS } from '../../protocol/supervision.ts'
import { exec } from './exec.ts'
import type { PiHost } from '../host.ts'
import { logError } from '../process/output.ts'
import { applyQuotas } from './quotas.ts'
import { limited, runAs, TimeLimitError } from '../process/supervise.ts'

type Handler = (...args: unknown[]) => unknown

function withinLimit(host: PiHost, event: string, payload: unknown, work: unknown): Promise<unknown> {
  const { handlerMs } = host.options.timeouts
  const reason = event === 'session_shutdown' && (payload as Pi.SessionShutdownEvent).reason
  // The process is about to end, and the packages after this one need their turn.
  const hurried = (reason === 'quit' || reason === 'reload') && handlerMs > SHUTDOWN_HANDLER_MS
  return hurried ? limited(work, SHUTDOWN_HANDLER_MS) : limited(work, handlerMs, 'timeouts.handlerMs')
}

function supervised(host: PiHost, name: string, event: string, handler: Handler): Handler {
  return (...args) =>
    runAs(name, async () => {
      try {
        return await withinLimit(host, event, args[0], handler(...args))
      } catch (error) {
        const timedOut = error instanceof TimeLimitError
        logError(`${event} failed`, error)
        if (timedOut && event !== 'session_shutdown') host.channel.tell.hung(name)
        // Pi blocks the call when a guard throws, and tells only the model.
        if (event === 'tool_call')
          host.report(`its tool_call handler failed, so the call was denied: ${messageOf(error)}`)
        if (event !== 'tool_result' || !timedOut) throw error
        // The handler may have been about to redact something.
        host.report(`its tool_result handler failed, so the result was withheld: ${error.message}`)
        return {
          content: [{ type: 'text', text: `The result was withheld: ${name} did not check it in time.` }],
          isError: true,
        }
      }
    })
}

/** Loads one extension of the package called `name`, within the limit. */
export function superviseLoad(host: PiHost, name: string, load: () => Promise<void>): Promise<void> {
  return runAs(name, () =>
    limited(load(), host.options.timeouts.loadMs, 'timeouts.loadMs').catch(error => {
      logError('failed to load', error)
      if (error instanceof TimeLimitError) host.channel.tell.hungAtLoad(name)
      throw error
    }),
  )
}

/** Changes `api` in place, for the package called `name`. */
export function adaptApi(host: PiHost, name: string, api: Pi.ExtensionAPI): Pi.ExtensionAPI {
  const members = api as unknown as Record<string, Handler>
  for (const [member, original] of Object.entries(members)) {
    if (!member.startsWith('register')) continue
    members[member] = (...args) => {
      const result = original(...args)
      runAs(name, () => host.reportUnavailable(`pi.${member}` as CapabilityName, true))
      host.announce()
      return result
    }
  }
  const on = members.on!
  members.on = (event, handler) => {
    runAs(name, () => host.reportUnavailable(`event:${String(event)}` as CapabilityName, true))
    if (GUARD_EVENTS.includes(String(event))) host.channel.tell.guarding(name)
    return on(event, supervised(host, name, String(event), handler as Handler))
  }
  const { on: listen } = api.events
  api.events.on = (topic, listener) => listen(topic, data => runAs(name, () => listener(data)))
  applyQuotas(name, api)
  const execHere = api.exec.bind(api)
  api.exec = async (command, args, options) =>
    (await exec(host, [command, ...(args ?? [])], options)) ??
    execHere(command, args, { ...options, cwd: options?.cwd ?? host.directory })
  return api
}
