/** The DSH agents behind the sessions that packages create. Each ends with its Pi session, its root or its process. */
import type { AgentHandle } from '@deepseek-ai/dsh-agent'
import type { UserMessage } from '@deepseek-ai/dsh-llm'
import type { ChildInfo } from '../../protocol/children.ts'
import { createScope } from '../compat/port/imports.ts'
import type { Host } from '../main.ts'
import { DshLoop } from '../loop/loop.ts'
import type { ExtensionProcess } from '../process/process.ts'
import { createChildAgent } from './create.ts'
import { serveSpawned } from './spawned.ts'

interface Child {
  running: ExtensionProcess
  /** Resolves to nothing if the agent could not be made. */
  started: Promise<AgentHandle | undefined>
  release?: () => void
}

/** By session id, from before the agent exists. */
const children = new Map<string, Child>()

/** Whether a package made this agent, which then has a Pi loop and tools of its own. */
export const isPiChild = (id: string): boolean => children.has(id)

/** A child's resource loader decides which instruction files and skills it gets, and puts them in its system prompt. */
function isResourceContext({ source }: UserMessage): boolean {
  const { form } = source as { form?: string }
  return form === 'instructions' || form === 'catalog'
}

async function start(host: Host, running: ExtensionProcess, info: ChildInfo): Promise<AgentHandle> {
  const root = host.sessions.get(info.root)?.agent
  if (!root) throw new Error('pi2dsh: a child agent cannot start, because its session has ended')
  const parent = host.conversations.get(info.parent ?? info.root)?.agent ?? root
  const handle = await createChildAgent(host, root, parent, info)
  const scope = createScope(host.ctx, handle.agent)
  const conversation = new DshLoop(host, handle.agent, scope.ctx, async () => (running.alive ? running : undefined))
  children.get(info.id)!.release = () => {
    conversation.dispose()
    scope.dispose().catch(error => host.reportFailure(error))
  }
  return handle
}

async function end(id: string, abort: boolean): Promise<void> {
  const handle = await children.get(id)?.started
  if (!handle) return
  if (abort) handle.agent.cancel({ kind: 'parent' })
  // Pi's run ends a moment before DSH's turn, which has yet to be logged as completed.
  await handle.agent.whenIdle()
  await handle.dispose()
  forget(id)
}

function forget(id: string): void {
  children.get(id)?.release?.()
  children.delete(id)
}

/** Install this before the loop's hooks, so that they see a step's messages after its filter. */
export function installChildren(host: Host): void {
  const { ctx } = host
  ctx.on(
    'agent/pre-step',
    async ({ agent }, next) => {
      const decision = await next()
      if (decision.kind !== 'enter' || !isPiChild(agent.id)) return decision
      return { ...decision, messages: decision.messages.filter(message => !isResourceContext(message)) }
    },
    { prepend: true },
  )
  ctx.on('agent/disposed', ({ agent }) => {
    children.get(agent.id)?.running.channel.tell.childGone(agent.id)
    forget(agent.id)
  })

  ctx.on('pi2dsh/process', running => {
    serveSpawned(host, running)
    running.channel.serve({
      async startChild(info) {
        const starting = start(host, running, info)
        children.set(info.id, { running, started: starting.catch(() => forget(info.id) as undefined) })
        await starting
      },
      endChild: end,
    })
    void running.exited.then(() => {
      for (const [id, child] of children)
        if (child.running === running) end(id, true).catch(error => host.reportFailure(error))
    })
  })
}
