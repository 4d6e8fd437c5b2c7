/** The page of DSH 0.1.5. */
import type { DockProps, Port } from './port.ts'
import { isQuestion, since015, type Selector } from './since-0.1.5.ts'

interface Props extends DockProps {
  useSessionPendingInteraction: Selector<ReadonlyMap<string, unknown>>
}

export const dsh015: Port = {
  ...since015,
  messageRow: { key: 'context', locale: 'chat' },
  isAside: () => false,
  useAsking: props =>
    (props as Props).useSessionPendingInteraction(pending => isQuestion(pending.get(props.sessionId))),
}
