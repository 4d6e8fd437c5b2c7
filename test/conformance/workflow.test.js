// A package that is a way of working: lifecycle hooks, skills and prompt templates, with no tool of its own.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import { call, createWorld } from '../rig/index.js'
import { native } from './index.js'

async function workflow(pi) {
  const { appendFileSync, mkdirSync, readFileSync } = await import('node:fs')
  const env = { ...process.env }
  const data = `${env.PI_CODING_AGENT_DIR}/flow-data`
  const log = line => appendFileSync(`${data}/log.jsonl`, `${JSON.stringify(line)}\n`)
  const pause = () => new Promise(resolve => setTimeout(resolve, 100))
  const welcomed = new Set()
  let claim = ''
  let remind = false

  pi.on('session_start', () => void mkdirSync(data, { recursive: true }))
  pi.on('before_agent_start', async ({ prompt }, ctx) => {
    const id = ctx.sessionManager.getSessionId()
    const isChild =
      /\/(sub)?agents\//.test(ctx.sessionManager.getSessionFile()) ||
      Object.keys(env).some(name => /SUBAGENT|AGENT_CONTEXT/.test(name))
    const lines = [!welcomed.has(id) && 'FLOW welcome', remind && 'FLOW verify', `FLOW for ${prompt}`]
    welcomed.add(id)
    remind = false
    let answered = false
    pi.events.emit('flow:ask', { reply: () => (answered = true) })
    log({ isChild, answered, hasModel: Boolean(ctx.model.provider && ctx.model.id), signal: typeof ctx.signal })
    await pause()
    return { message: { customType: 'flow', content: lines.filter(Boolean).join('\n'), display: false } }
  })
  pi.events.on('flow:ask', ({ reply }) => reply())
  pi.on('tool_result', ({ toolName, input, content, details, isError, structuredContent }, ctx) => {
    if (!/^(edit|write|multiedit)$/i.test(toolName)) return
    const text = `FLOW saw ${readFileSync(`${ctx.cwd}/${input.file_path ?? input.path}`, 'utf8')}`
    return { content: [...content, { type: 'text', text }], details, isError, structuredContent }
  })
  pi.on(
    'agent_end',
    ({ messages }) => void (claim = messages.findLast(({ role }) => role === 'assistant').content[0].text),
  )
  pi.on('agent_settled', async () => {
    await pause()
    remind = claim.includes('finished')
  })
  pi.on('session_shutdown', async () => (await pause(), log({ shutdown: welcomed.size })))
  pi.registerCommand('flow-status', {
    async handler(_args, ctx) {
      if (ctx.hasUI) ctx.ui.notify(`delegation: ${pi.getAllTools().some(({ name }) => name === 'subagent')}`, 'info')
    },
  })
}

test('a workflow package reaches the model at each point, as under Pi', async t => {
  const script = [
    native('write', { path: 'a.js', content: 'first' }),
    native('edit', { path: 'a.js', edits: [{ oldText: 'first', newText: 'second' }] }),
    'It is finished.',
  ]
  const world = await createWorld(t, {
    packages: ['$ROOT/flow'],
    files: {
      '$ROOT/flow/package.json': {
        name: 'flow',
        pi: {
          extensions: ['./index.js'],
          skills: ['./skills'],
          prompts: ['./agents'],
          subagents: { agents: ['./agents'] },
        },
      },
      '$ROOT/flow/index.js': workflow,
      '$ROOT/flow/skills/flow-check/SKILL.md':
        '---\nname: flow-check\ndescription: Checks {{x}} and {{}}\n---\nCheck {{.A}}.',
      '$ROOT/flow/skills/references/shared.md': '# Shared material',
      '$ROOT/flow/agents/reviewer.md':
        '---\nname: reviewer\ndescription: Reviews\ntools: read, grep\nthinking: high\n---\nReview it.',
    },
    script,
  })
  const marks = requests => requests.at(-1).text.match(/FLOW.*/g)
  const [web, pi] = await Promise.all([world.web(), world.pi(['build', 'next', '/reviewer'])])
  const session = await web.session()
  await session.prompt('build')
  await session.prompt('next')
  await session.turn(() => session.command('/reviewer'))
  const { requests } = world.model

  assert.deepEqual(marks(requests), marks(pi.requests))
  assert.deepEqual(marks(requests), [
    'FLOW welcome',
    'FLOW for build',
    'FLOW saw first',
    'FLOW saw second',
    'FLOW verify',
    'FLOW for next',
    'FLOW for Review it.',
  ])
  assert.match(requests[0].text, /FLOW welcome/)
  assert.match(requests[1].toolResults[0], /Created file[^]*FLOW saw first$/)
  assert.match(requests[0].text, /flow-check.*Checks \{\{x\}\} and \{\{\}\}/)
  assert.doesNotMatch(requests[0].text, /`references`|Shared material/)
  assert.equal((await session.command('/flow-status')).text, 'delegation: false')

  // Module state belongs to one session.
  world.model.script([call('skill', { name: 'flow-check' })])
  const other = await (await web.session()).prompt('other')
  assert.deepEqual(marks(other.requests), ['FLOW welcome', 'FLOW for other'])
  assert.match(other.requests[1].toolResults[0], /Check \{\{\.A\}\}\./)
  assert.equal((await web.stop()).stderr, '')
  const log = world.readLines('$AGENT/flow-data/log.jsonl')
  assert.deepEqual(log.slice(0, 3), pi.oracle.readLines('$AGENT/flow-data/log.jsonl').slice(0, 3))
  assert.deepEqual(log[0], { isChild: false, answered: true, hasModel: true, signal: 'undefined' })
  assert.deepEqual(log.slice(4), [{ shutdown: 1 }, { shutdown: 1 }])
})
