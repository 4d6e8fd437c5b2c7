/** The part of DSH's page that the browser half uses. DSH publishes no types for its slot system. */
import type { ComponentType } from 'react'

interface SlotOptions {
  name: string
  id?: string
  key?: string
  order?: number
  /** Of the entries for one key, the lowest is drawn. */
  priority?: number
  label?: () => string
  locale?: string
}

export interface SlotEntry {
  component: ComponentType<object>
  options: { key?: string; priority?: number }
  locale?: string
}

export interface LogEvent {
  seq: number
  time: number
}

interface NodeContext {
  key: string
  id: string
  start?: { event: LogEvent; location: unknown }
}

export interface ConversationEvents {
  register(definition: {
    kind: string
    target: 'chat'
    match(event: LogEvent): { id: string; role: 'start' } | null
    start(): null
    update(): null
    buildViewNode(context: NodeContext): object | null
  }): () => void
}

export interface Host {
  effect(start: () => () => void): void
  get(name: 'conversationEvents'): ConversationEvents | undefined
  connection: {
    rpc: {
      call(
        channel: string,
        endpoint: string,
        payload: unknown,
        signal?: AbortSignal,
      ): Promise<{ ok: true; value: unknown } | { ok: false; error: { message: string } }>
    }
  }
  sessions: {
    open(id: string): void
    list: { getSnapshot(): { byId: Record<string, unknown> }; subscribe(listener: () => void): () => void }
  }
  slots: {
    /** Runs `register` whenever the slot exists; on a page without that slot, never. */
    inject(slot: string, register: () => () => void): () => void
    register<Props>(options: SlotOptions, component: ComponentType<Props>): () => void
    entries(slot: string): readonly SlotEntry[]
  }
}

export interface CommandNode {
  kind: 'command'
  seq: number
  name: string | null
  outcome: { kind: 'success' | 'error'; text?: string } | null
}

export interface Conversation {
  nodes: readonly (CommandNode | { kind: 'other' })[]
  running: boolean
  /** Questions and approvals that wait for the user. */
  pending: readonly unknown[]
  composerPhase: 'blank' | 'engaging' | 'active'
}

export interface DockProps {
  sessionId: string
  session: Conversation
  input: { draft: string; phase: 'plain' | 'adjudicating' | 'claimed' | 'submitting' }
  inputActions: { setDraft(text: string): void }
}

export interface ToolViewProps {
  sessionId: string
  callId: string
  toolName: string
  block: { kind?: 'tool-result'; isError?: boolean; content?: readonly { type: string; text?: string }[] }
  inspect?: () => void
}

export interface NodeProps<Data> {
  sessionId: string
  node: { id: string; data: Data }
}

export function composerField(): HTMLTextAreaElement | null {
  return document.querySelector('[data-composer-card] textarea')
}

export function isDark(): boolean {
  return document.documentElement.style.colorScheme === 'dark'
}
