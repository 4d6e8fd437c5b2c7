// A Pi extension that sends messages on request, can hold a run at several points, and says what its session holds.
import { writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'

/** Each message of a test has a mark such as `<m12>`. */
export const marksIn = value => JSON.stringify(value).match(/<[a-z]+\d+>/g) ?? []

const marksOf = ctx =>
  marksIn(ctx.sessionManager.buildSessionContext().messages.filter(({ role }) => role !== 'system'))

export default function (pi) {
  const command = (name, handler) =>
    pi.registerCommand(name, { description: name, handler: (args, ctx) => handler(JSON.parse(args || '{}'), ctx) })
  const custom = content => ({ customType: 'note', content, display: true })
  /** What the next handler of each kind does. */
  let next = {}
  let release

  const take = name => {
    const value = next[name]
    delete next[name]
    return value
  }
  async function reach(point) {
    if (next.hold !== point) return
    take('hold')
    await new Promise(resolve => (release = resolve))
  }

  command('next', async given => void (next = given))
  command('release', async () => {
    release?.()
    release = undefined
  })
  command('state', async (_, ctx) =>
    ctx.ui.notify(JSON.stringify({ idle: ctx.isIdle(), held: Boolean(release), marks: marksOf(ctx) })),
  )
  command('send', async ({ text, as, deliverAs, triggerTurn }, ctx) => {
    if (as !== 'user') return pi.sendMessage(custom(text), { deliverAs, triggerTurn })
    const idle = ctx.isIdle()
    pi.sendUserMessage(text, { deliverAs: deliverAs ?? (idle ? undefined : 'followUp') })
    while (idle && !marksOf(ctx).includes(text)) await sleep(5)
  })
  command('squeeze', (_, ctx) => new Promise(done => ctx.compact({ onComplete: done, onError: done })))

  const withSession = async ctx =>
    writeFileSync('moved.json', JSON.stringify({ id: ctx.sessionManager.getSessionId(), marks: marksOf(ctx) }))
  command('fresh', ({ text }, ctx) =>
    ctx.newSession({ setup: async manager => manager.appendCustomMessageEntry('note', text, true), withSession }),
  )
  command('branch', ({ position }, ctx) => {
    const prompt = ctx.sessionManager.getBranch().findLast(entry => entry.message?.role === 'user')
    const from = position === 'before' && prompt
    return ctx.fork(from ? from.id : ctx.sessionManager.getLeafId(), { position: from ? 'before' : 'at', withSession })
  })

  pi.on('before_agent_start', () => next.atStart && { message: custom(take('atStart')) })
  pi.on('context', () => reach('context'))
  pi.on('turn_end', () => reach('turn_end'))
  pi.on('agent_end', (_, ctx) => {
    // With too little to compact, the run counts as held all the same.
    if (next.hold === 'compaction') ctx.compact({ onError: () => void reach('compaction') })
  })
  pi.on('session_before_compact', async ({ preparation }) => {
    await reach('compaction')
    const { firstKeptEntryId, tokensBefore, previousSummary = '', messagesToSummarize } = preparation
    if (next.inCompaction) pi.sendMessage(custom(take('inCompaction')), { triggerTurn: false })
    const summary = `Summary ${marksIn([previousSummary, messagesToSummarize]).join(' ')}`
    return take('ownSummary') ? { compaction: { summary, firstKeptEntryId, tokensBefore } } : undefined
  })
  pi.registerTool({
    name: 'work',
    label: 'work',
    description: 'Works',
    parameters: { type: 'object', properties: {} },
    async execute() {
      await reach('tool')
      return { content: [{ type: 'text', text: 'worked' }], details: {} }
    },
  })
}
