/** Slash commands in headless, where DSH would send them to the model as text. */
import type { Agent } from '@deepseek-ai/dsh-agent'
import type { UserMessage } from '@deepseek-ai/dsh-llm'
import { textOf } from '../../convert/messages.ts'
import { printAnswer } from '../ui/answer-output.ts'
import { eventsOf } from '../compat/log.ts'
import type { Host } from '../main.ts'

const commandName = (message: UserMessage): string | undefined =>
  message.source.kind === 'user' ? /^\/(\S+)/.exec(textOf(message.content).trim())?.[1] : undefined

/** The line, if the task is one of DSH's commands. A Pi command goes to Pi's loop, which can start a turn from it. */
export function hostCommandIn(host: Host, agent: Agent, messages: readonly UserMessage[]): string | undefined {
  const task = messages.at(-1)
  const session = host.sessions.get(agent.id)
  const name = host.profile === 'headless' && task && commandName(task)
  if (!name || !session || session.commands.piName(name) || !host.ctx.get('commands')?.find(agent, name))
    return undefined
  return textOf(task.content).trim()
}

/** `message`, with DSH's name for a Pi command changed back to Pi's. */
export function withPiCommandName(host: Host, agent: Agent, message: UserMessage): UserMessage {
  const name = commandName(message)
  const piName = name && host.sessions.get(agent.id)?.commands.piName(name)
  if (!piName) return message
  const text = `/${piName}${textOf(message.content)
    .trim()
    .slice(name.length + 1)}`
  return { ...message, content: [{ type: 'text', text }, ...message.content.filter(block => block.type !== 'text')] }
}

/** DSH prints the answer of the session that it started. After a package has replaced that one, the answer is elsewhere. */
function followMoves({ ctx }: Host): void {
  let first: Agent | undefined
  let latest: { agent: Agent; from: number } | undefined
  ctx.on('pi2dsh/moved', (from, { agent }) => {
    first ??= from.agent
    latest = { agent, from: eventsOf(agent.session).length }
  })
  const printLatest = async ({ agent, from }: NonNullable<typeof latest>): Promise<void> => {
    await agent.whenIdle()
    await ctx.get('sessions')?.flush(agent.session)
    const events = eventsOf(agent.session).slice(from)
    const answer = events.findLast(event => event.type === 'assistant/message')
    const reason = events.findLast(event => event.type === 'turn/end')?.data.reason
    if (reason?.kind === 'error') throw new Error(reason.error.message)
    printAnswer(ctx, textOf(answer?.data.message.content ?? ''))
  }
  ctx.on(
    'agent/pre-step',
    async ({ agent }, next) => {
      const decision = await next()
      if (agent === first && latest && latest.agent !== first) await printLatest(latest)
      return decision
    },
    { prepend: true },
  )
}

export function installHeadless(host: Host): void {
  if (host.profile !== 'headless') return
  followMoves(host)
  host.ctx.on(
    'agent/pre-step',
    async ({ agent, messages, signal }, next) => {
      const line = hostCommandIn(host, agent, messages)
      if (!line) return next()
      const result = (await host.ctx.get('commands')!.execute(agent, line, [], signal))?.result
      if (result?.kind === 'error') {
        process.stderr.write(`${result.text}\n`)
        return { kind: 'reject' }
      }
      // DSH ends the output with a newline.
      printAnswer(host.ctx, result?.text ?? '')
      return { kind: 'enter', messages: [] }
    },
    { prepend: true },
  )
}
