/** The page of DSH 0.1.0: a session's snapshot holds its transcript, and the composer is a textarea. */
import type { CommandRun, DockProps, Port, RowRegistry } from './port.ts'

interface Conversation {
  nodes: readonly ({ kind: string } & CommandRun)[]
  pending: readonly unknown[]
  composerPhase: 'blank' | 'engaging' | 'active'
}

const conversationOf = ({ session }: DockProps) => session as unknown as Conversation
const field = () => document.querySelector<HTMLTextAreaElement>('[data-composer-card] textarea')

export const dsh010: Port = {
  services: ['conversationEvents'],
  composer: {
    field,
    focus() {
      if (document.activeElement === document.body) field()?.focus({ preventScroll: true })
    },
    caret: ({ draft }) => Math.min(field()?.selectionStart ?? draft.length, draft.length),
    moveCaret(text, caret) {
      if (field()?.value === text) field()!.setSelectionRange(caret, caret)
    },
  },
  messageRow: { key: 'context', locale: 'conversation' },
  rows: host => host.get('conversationEvents') as RowRegistry,
  openSession: (host, sessionId) => (host.get('sessions') as { open(id: string): void }).open(sessionId),
  isAside: () => false,
  useBlank: props => conversationOf(props).composerPhase === 'blank',
  useAsking: props => conversationOf(props).pending.length > 0,
  useLastCommand: props => conversationOf(props).nodes.findLast(node => node.kind === 'command'),
}
