/** The socket over which a spawned Pi reaches the extension process. Its file's mode is what keeps others out. */
import type { Socket } from 'node:net'
import { createInterface } from 'node:readline'
import type { PiAi } from '../../../../vendor/types.ts'
import type { DshApi } from '../../../protocol/api.ts'
import { Channel } from '../../../protocol/channel.ts'
import type { ResolvedPackage } from '../../../protocol/packages.ts'

export const SOCKET_VARIABLE = 'PI2DSH_SOCKET'

export interface Inheritance {
  /** The providers that Pi's own files do not give, with every model set up to be called through DSH. */
  providers: { id: string; name: string; models: PiAi.Model<PiAi.Api>[] }[]
  /** The session's model, by Pi's names. */
  model?: { provider: string; id: string }
  packages: ResolvedPackage[]
}

export interface ParentApi extends Pick<DshApi, 'streamHost'> {
  inherit(): Inheritance
}

export function channelOver<Remote extends object, Local extends object>(socket: Socket): Channel<Remote, Local> {
  const channel = new Channel<Remote, Local>({
    // JSON leaves these two characters as they are, and readline ends a line at them.
    send: message => socket.write(`${message.replaceAll('\u2028', '\\u2028').replaceAll('\u2029', '\\u2029')}\n`),
    onMessage: listener =>
      createInterface({ input: socket })
        .on('line', listener)
        .on('error', () => {}),
  })
  // 'close' follows every error.
  socket.on('error', () => {})
  socket.on('close', () => channel.close(new Error('pi2dsh: the DSH session that started this Pi has ended')))
  return channel
}
