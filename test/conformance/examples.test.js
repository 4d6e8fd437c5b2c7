// Pi's own example extensions, unchanged, with the effect that they have under Pi.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { chmodSync } from 'node:fs'
import { test } from 'node:test'
import { call, createWorld, piExample } from '../rig/index.js'
import { conform, native, NATIVE_TOOLS, openPair, without } from './index.js'

const examples = names =>
  names.split(' ').map(name => piExample(name === 'plan-mode' ? 'plan-mode/index.ts' : `${name}.ts`))

function withoutPromptChanges(seen) {
  const events = seen.trace.filter(({ message }) => message?.role !== 'system')
  const spoken = messages => messages?.filter(({ role }) => role !== 'system')
  return { ...seen, trace: events.map(event => ({ ...event, messages: spoken(event.messages) })) }
}

test('auto-commit-on-exit runs git while the host exits', async t => {
  const world = await createWorld(t, {
    packages: examples('auto-commit-on-exit'),
    files: { 'work.txt': 'new', '~/.gitconfig': '[user]\nname = test\nemail = test@example.com\n' },
  })
  const folders = [world, await world.oracle()]
  const git = ({ cwd, env }, ...args) => execFileSync('git', args, { cwd, env, encoding: 'utf8', stdio: 'pipe' })
  for (const folder of folders) git(folder, 'init')
  const [dsh] = await Promise.all([world.dsh('go'), world.pi('go')])
  assert.equal(dsh.stderr, '')
  for (const folder of folders) assert.equal(git(folder, 'log', '--format=%s'), '[pi] done\n')
})

test('the examples that need no user', async t => {
  // The machine may lack ripgrep, which truncated-tool runs.
  const tools = await createWorld(t, { install: false, files: { rg: '#!/bin/sh\nseq 3000\n' } })
  chmodSync(tools.path('rg'), 0o755)
  const run = await conform(t, {
    packages: examples(
      'permission-gate protected-paths input-transform inline-bash tool-override bash-spawn-hook dynamic-tools ' +
        'truncated-tool todo prompt-customizer claude-rules provider-payload structured-output',
    ),
    env: { PATH: `${tools.cwd}:${tools.env.PATH}`, TMPDIR: tools.cwd },
    files: {
      '.claude/rules/style.md': 'Be neat.',
      '.pi/provider-payload.log': '',
      '.env': 'KEY=1',
      'keep/a.txt': 'kept',
      '~/.profile': 'export GREETING=hello',
    },
    prompt: '?quick what is !{cat keep/a.txt}',
    script: [
      call('bash', { command: 'rm -rf keep' }),
      native('write', { path: '.env', content: 'x' }),
      call('read', { path: '.env' }),
      call('read', { path: 'keep/a.txt' }),
      call('bash', { command: 'echo $GREETING $PI_SPAWN_HOOK' }),
      call('echo_session', { message: 'hi' }),
      call('todo', { action: 'add', text: 'ship' }),
      call('todo', { action: 'toggle', id: 1 }),
      call('todo', { action: 'list' }),
      call('rg', { pattern: 'x' }),
      call('structured_output', { headline: 'Done', summary: 'All well.', actionItems: [] }),
    ],
    differs: [
      'event:tool_call',
      {
        'event:before_provider_request': seen => ({ ...seen, files: without(seen.files, '.pi/provider-payload.log') }),
      },
    ],
    steady: text =>
      text
        .replace(/(pi2dsh-tmp-\d+\/)?pi-rg-\w+/g, 'pi-rg')
        .replace(/"wall_time_seconds":[\d.]+/g, '"wall_time_seconds":0'),
  })
  const [prompt, ...rest] = run.conversations.at(-1)
  assert.equal(prompt.text, 'Respond briefly in 1-2 sentences: what is kept')
  const results = rest.flatMap(({ role, text }) => (role === 'tool' ? [text] : []))
  const expected = [
    /^Dangerous command blocked/,
    /is protected$/,
    /^Access denied/,
    /^kept$/,
    /^hello 1/,
    /^\[session\] hi$/,
    /ship/,
    /#1/,
    /\[x\] #1: ship/,
    /\n2000\n\n\[Output truncated/,
  ]
  assert.equal(results.length, expected.length)
  for (const [index, pattern] of expected.entries()) assert.match(results[index], pattern)
  assert.equal(run.events('agent_end')[0].messages.at(-1).details.headline, 'Done')
  assert.deepEqual(run.files, { '.claude/rules/style.md': 'Be neat.', '.env': 'KEY=1', 'keep/a.txt': 'kept' })
  assert.match(
    run.same(({ requests }) => /<tool_guidance>.*/s.exec(requests[0].system)[0]),
    /Use `edit`.*- \.claude\/rules\/style\.md/s,
  )
  assert.deepEqual(
    run.same(({ world }) => world.read('$AGENT/read-access.log').match(/BLOCKED|ALLOWED/g)),
    ['BLOCKED', 'ALLOWED'],
  )
  assert.equal(
    run.same(({ world }) => world.read('.pi/provider-payload.log').match(/^\[200\]|^ {2}"messages"/gm).length),
    22,
  )
})

test('the examples that a user drives', async t => {
  const pair = await openPair(t, {
    packages: examples('permission-gate pirate input-transform dynamic-tools send-user-message plan-mode'),
  })
  const answering = choose => {
    pair.web.onQuestion = ({ options }) => choose(options.map(({ label }) => label))
    return ({ options }) => ({ value: choose(options) })
  }
  const events = ['agent_start', 'message_start', 'agent_end']

  await t.test('pirate, dynamic-tools, input-transform and permission-gate', async () => {
    const run = await pair.conform({
      events,
      files: { 'a/x': '', 'b/x': '' },
      onDialog: answering(() => 'Yes'),
      script: [call('shout', { message: 'ho' }), native('bash', { command: 'rm -r a' })],
      async drive(host) {
        await host.command('/pirate')
        await host.command('/add-echo-tool shout')
        await host.prompt('?quick ahoy')
        await host.command('/pirate')
        await host.prompt('hello')
      },
      differs: NATIVE_TOOLS,
    })
    assert.deepEqual(
      run.same(({ requests }) => requests.map(({ system }) => system.includes('PIRATE MODE'))),
      [true, true, true, false],
    )
    assert.equal(run.conversations[1].at(-1).text, '[shout] ho')
    assert.deepEqual(run.files, { 'b/x': '' })
  })

  await t.test('send-user-message', async () => {
    const run = await pair.conform({
      events,
      extension: () => addTool('wait', async () => (await gate('tool'), says('waited'))),
      script: [call('wait')],
      async drive(host) {
        await host.command('/ask start')
        await host.reached('tool')
        await host.command('/followup later')
        await host.command('/steer sooner')
        host.open('tool')
        await host.settled(1)
        await host.command('/askwith more')
        await host.settled(2)
      },
    })
    assert.deepEqual(
      run.conversations.map(messages => messages.at(-1).text),
      ['start', 'sooner', 'later', 'User request: more\nPlease respond concisely.'],
    )
  })

  await t.test('plan-mode', async () => {
    const run = await pair.conform({
      events,
      onDialog: answering(options => options[0]),
      script: [
        native('write', { path: 'early.txt', content: 'x' }),
        native('bash', { command: 'touch early.txt' }),
        'Plan:\n1. Write the first file\n',
        native('write', { path: 'planned.txt', content: 'x' }),
        'Written. [DONE:1]',
      ],
      async drive(host) {
        // DSH has a /plan of its own.
        await host.command(host.session ? '/pi-plan' : '/plan')
        await host.prompt('plan it')
        await host.prompt('thanks')
      },
      differs: [...NATIVE_TOOLS, { 'event:before_agent_start': withoutPromptChanges }],
    })
    assert.deepEqual(run.files, { 'planned.txt': 'x' })
    const modes = run.same(({ requests }) =>
      requests.map(({ text, toolNames }) => [text.includes('[PLAN MODE ACTIVE]'), toolNames.includes('write')]),
    )
    assert.deepEqual(
      [modes[0], modes.at(-1)],
      [
        [true, false],
        [false, true],
      ],
    )
    assert.match(
      run.same(({ requests }) => requests[2].toolResults[1]),
      /^Plan mode: command blocked/,
    )
    assert.match(run.conversations.at(-1).at(-1).text, /Plan Complete/)
  })

  assert.equal(pair.web.stderr, '')
})
