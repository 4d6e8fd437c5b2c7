/** What the pages of DSH 0.1.5 and 0.2 share: a slot reads the conversation through hooks among its props. */
import type { CommandRun, DockProps, Port, RowRegistry } from './port.ts'
import { lexicalComposer } from './lexical.ts'

export type Selector<State> = <Value>(select: (state: State) => Value) => Value

interface Props extends DockProps {
  session: { running: boolean; blank: boolean; awaitingFirstTurn: boolean; promptAttempted: boolean }
  useConversation: Selector<{ activeTargets: ReadonlySet<string> }>
  useChat: Selector<{
    order: readonly string[]
    nodes: { get(key: string): { kind: string; data: unknown } | undefined }
  }>
}

const MARK = 'pi2dsh:'

/** Whether DSH shows something in the composer's place for this pending interaction. */
export const isQuestion = (pending: unknown): boolean =>
  Boolean(pending) && !String((pending as { key?: string }).key).startsWith(MARK)

interface Interactions {
  registerPendingInteraction(precedence: () => number): (interaction: object, delegate: () => void) => () => void
}

export const since015: Omit<Port, 'messageRow' | 'isAside' | 'useAsking'> = {
  services: ['uiConversation', 'uiWorkspace', 'uiSession'],
  composer: lexicalComposer,
  rows: host => (host.get('uiConversation') as { events: RowRegistry }).events,
  openSession: (host, sessionId) =>
    (host.get('uiWorkspace') as { openSession(id: string): void }).openSession(sessionId),
  marker(host) {
    // Below DSH's own, which have a view.
    const publish = (host.get('uiSession') as Interactions).registerPendingInteraction(() => -1)
    return sessionId => publish({ key: MARK + sessionId, kind: 'question', sessionId }, () => {})
  },
  useBlank(props) {
    const { session, useConversation } = props as Props
    const hasRows = useConversation(({ activeTargets }) => activeTargets.size > 0)
    const untouched = !session.running && !session.promptAttempted
    return !hasRows && untouched && (session.blank || session.awaitingFirstTurn)
  },
  useLastCommand: props =>
    (props as Props).useChat(({ order, nodes }) => {
      const key = order.findLast(candidate => nodes.get(candidate)?.kind === 'command')
      return key === undefined ? undefined : (nodes.get(key)!.data as CommandRun)
    }),
}
