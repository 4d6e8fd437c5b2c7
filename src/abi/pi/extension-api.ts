/** The few changes that the bridge makes to the `ExtensionAPI` that Pi hands to a factory. */
import { resolve } from 'node:path'
import type { Pi } from '../../vendor/types.ts'
import type { CapabilityName } from '../protocol/capabilities.ts'
import { messageOf } from '../protocol/channel.ts'
import type { PiHost } from './host.ts'
import { limited, runAs, TimeLimitError } from './supervise.ts'

type Handler = (...args: unknown[]) => unknown

function supervised(host: PiHost, name: string, event: string, handler: Handler): Handler {
  return (...args) =>
    runAs(name, async () => {
      try {
        return await limited(handler(...args), host.options.timeouts.handlerMs, 'timeouts.handlerMs')
      } catch (error) {
        const timedOut = error instanceof TimeLimitError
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

async function exec(host: PiHost, argv: string[], options: Pi.ExecOptions = {}): Promise<Pi.ExecResult> {
  const signals = [
    options.signal,
    options.timeout && options.timeout > 0 && AbortSignal.timeout(Math.ceil(options.timeout)),
  ]
  return host.channel.call.exec(
    argv,
    { cwd: resolve(options.cwd ?? host.cwd), env: process.env, maxBuffer: options.maxBuffer },
    AbortSignal.any(signals.filter(signal => signal instanceof AbortSignal)),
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
    return on(event, supervised(host, name, String(event), handler as Handler))
  }
  api.exec = (command, args, options) => exec(host, [command, ...(args ?? [])], options)
  return api
}
