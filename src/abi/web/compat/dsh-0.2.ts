/** The page of DSH 0.2. */
import type { DockProps, Port } from './port.ts'
import { css } from './dsh-0.2.css'
import { isQuestion, since015, type Selector } from './since-0.1.5.ts'

interface Props extends DockProps {
  useSessionStatus: Selector<ReadonlyMap<string, { pendingInteraction?: unknown }>>
}

export const dsh02: Port = {
  ...since015,
  css,
  // A plugin's message has a row only if it starts a turn.
  messageRow: { key: 'turn-trigger', locale: 'chat' },
  isAside: element => element.closest('[data-slot="sidebar.chat.conversation"]') !== null,
  useAsking: props =>
    (props as Props).useSessionStatus(statuses => isQuestion(statuses.get(props.sessionId)?.pendingInteraction)),
}
