/** Cards in the transcript: tool calls, custom messages, and the entries that have no event in DSH's log. */
import { useEffect } from 'react'
import type { Card, CardId } from '../protocol/ui.ts'
import { IconButton } from './controls.tsx'
import type { Feed } from './feed.ts'
import type { NodeProps, ToolViewProps } from './host.ts'
import { Lines } from './lines.tsx'
import { usePart, type Page } from './page.ts'

const NODE_SLOT = 'conversation.chat.node'
const INSERT_KIND = 'pi2dsh-insert'
/** Ahead of DSH's own entries, which have 0. */
const PRIORITY = -1

type Source = { kind: string; plugin?: string; customType?: string; display?: boolean }
type CardProps = { feed: Feed; id: CardId; card: Card; state?: string; inspect?: () => void }

/** Later releases of DSH put the plugin's name into `kind`. */
const isCustomMessage = ({ kind, plugin, customType }: Source) =>
  customType !== undefined && (plugin === 'pi2dsh' || kind === 'plugin:pi2dsh')

function useCard(feed: Feed, id: CardId): Card | undefined {
  useEffect(() => feed.want(id), [feed, id])
  return usePart(feed, `card:${id}`)
}

function CardView({ feed, id, card: { lines, expanded }, state = 'info', inspect }: CardProps) {
  if (lines.length === 0) return null
  const toggle = () => feed.send({ type: 'card', card: id, expanded: !expanded })
  return (
    <div className="pi-root pi-card" data-pi-card={id.split(':')[0]}>
      <span className="pi-dot" data-state={state} />
      <Lines lines={lines} />
      <div className="pi-actions">
        {inspect && <IconButton action="Inspect" onClick={inspect} />}
        <IconButton action={expanded ? 'Collapse' : 'Expand'} onClick={toggle} />
      </div>
    </div>
  )
}

function ToolCard({ page, sessionId, callId, toolName, block, inspect }: ToolViewProps & { page: Page }) {
  const feed = page.feed(sessionId)
  const id: CardId = `tool:${callId}`
  const state = !block.kind ? 'running' : block.isError ? 'error' : 'success'
  // DSH's own card is out of reach from here. Until the process answers, the call's name and first line stand in.
  const summary = block.content?.find(item => item.text)?.text?.split('\n', 1)[0] ?? ''
  const card = useCard(feed, id) ?? {
    lines: [
      [
        { text: toolName, marks: ['bold'] },
        { text: ` ${summary}`, fg: 'dim' },
      ],
    ],
    expanded: false,
  }
  return <CardView {...{ feed, id, card, state, inspect }} />
}

function CardOr({ feed, id, children }: { feed: Feed; id: CardId; children?: React.ReactNode }) {
  const card = useCard(feed, id)
  return card ? <CardView {...{ feed, id, card }} /> : children
}

export function Header({ feed }: { feed: Feed }): React.ReactNode {
  const card = usePart(feed, 'card:header')
  return (
    card && (
      <div className="pi-root pi-header">
        <Lines lines={card.lines} />
      </div>
    )
  )
}

/** To DSH a custom message is injected context, so this takes that row over and hands back those of other plugins. */
export function registerMessages(page: Page): () => void {
  const { slots } = page.host
  function Context(props: NodeProps<{ source?: Source }>) {
    const own = slots.entries(NODE_SLOT).find(({ options }) => options.key === 'context' && !options.priority)
    const plain = own ? <own.component {...props} /> : null
    const { source } = props.node.data
    if (!source || !isCustomMessage(source)) return plain
    if (!source.display) return null
    return (
      <CardOr feed={page.feed(props.sessionId)} id={`message:${props.node.id}`}>
        {plain}
      </CardOr>
    )
  }
  return page.fill({ name: NODE_SLOT, key: 'context', priority: PRIORITY, locale: 'conversation' }, Context)
}

export function registerInserts(page: Page): () => void {
  return page.fill({ name: NODE_SLOT, key: INSERT_KIND }, ({ sessionId, node }: NodeProps<CardId[]>) => {
    const feed = page.feed(sessionId)
    return node.data.map(id =>
      id === 'header' ? <Header key={id} feed={feed} /> : <CardOr key={id} {...{ feed, id }} />,
    )
  })
}

/** Claims the rows of the tools that this session's packages draw; every other tool keeps DSH's card. */
export function useToolCards(page: Page, feed: Feed): void {
  const tools = usePart(feed, 'tools')
  useEffect(() => {
    const View = (props: ToolViewProps) => <ToolCard page={page} {...props} />
    const disposers = tools?.map(key => page.fill({ name: 'tool.call.toolview', key, priority: PRIORITY }, View))
    return () => disposers?.forEach(dispose => dispose())
  }, [page, tools])
}

/** Adds a row after each event that has inserts. A row ends a session's blank state, which a header alone must not. */
export function useInserts(page: Page, feed: Feed, blank: boolean): void {
  const anchors = usePart(feed, 'anchors')
  useEffect(() => {
    const shown = anchors?.filter(({ card }) => !blank || card !== 'header') ?? []
    if (shown.length === 0) return
    // The definition applies to every session of the page, and `seq` alone would match in all of them.
    const place = ({ seq, time }: { seq: number; time: number }) => `${seq}@${time}`
    const cardsAt = Map.groupBy(shown, place)
    return page.host.get('conversationEvents')?.register({
      kind: INSERT_KIND,
      target: 'chat',
      match: event => (cardsAt.has(place(event)) ? { id: place(event), role: 'start' } : null),
      start: () => null,
      update: () => null,
      buildViewNode: ({ key, id, start }) =>
        start
          ? {
              key,
              id,
              kind: INSERT_KIND,
              target: 'chat',
              anchorSeq: start.event.seq + 0.5,
              location: start.location,
              visibility: 'visible',
              data: cardsAt.get(id)!.map(({ card }) => card),
            }
          : null,
    })
  }, [page, anchors, blank])
}
