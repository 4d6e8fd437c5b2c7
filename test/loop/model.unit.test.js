// Both loops' transitions, under every order of events that fast-check can think of.
import assert from 'node:assert/strict'
import { test } from 'node:test'
import * as fc from 'fast-check'
import { transition as dshTransition } from '../../src/abi/dsh/loop/state.ts'
import { transition as piTransition } from '../../src/abi/pi/loop/state.ts'
import { DshModel } from './model/dsh.js'
import { Scheduler } from './model/scheduler.js'

const SEED = Number(process.env.PI2DSH_TEST_SEED ?? 1)
const RUNS = 3000 * Number(process.env.PI2DSH_TEST_RUNS ?? 1)
const MAX_STEPS = 5000

const byPackage = act => world => world.dsh.current?.alive && !world.dsh.current.state.closed && act(world.dsh.current)

const ACTIONS = {
  prompt: world => world.prompt('nextTurn'),
  steer: world => world.prompt('nextStep'),
  stop: ({ dsh }) => dsh.stop(),
  reload: ({ dsh, scheduler }) => scheduler.spawn(dsh.reload()),
  die: ({ dsh }) => dsh.current && (dsh.current.alive = false),
  'package note': byPackage(pi => pi.sendMessage('note')),
  'package steer': byPackage(pi => pi.sendMessage('steer')),
  'package follow-up': byPackage(pi => pi.sendMessage('followUp')),
  'package abort': byPackage(pi => pi.abort({ byPackage: true })),
}

/** `choices` decide what the model answers, which fails, is retried or compacted, and what `input` handlers do. */
function createWorld(choices) {
  let keys = 0
  const world = {
    scheduler: new Scheduler(),
    file: [],
    prompts: [],
    handled: new Set(),
    choose: count => (choices.shift() ?? 0) % count,
    newKey: kind => `${kind}-${++keys}`,
    prompt(target) {
      world.prompts.push(world.newKey('prompt'))
      world.dsh.send(world.prompts.at(-1), target)
    },
    rest() {
      for (let step = 0; world.scheduler.step(step); step++) assert.ok(step < MAX_STEPS, 'the loops never come to rest')
    },
  }
  return Object.assign(world, { dsh: new DshModel(world) })
}

function assertLateChangesNothing({ dsh }) {
  const sides = [
    [
      dsh,
      dshTransition,
      ({ type, turn }) => type !== 'turn-started' && turn < (type === 'wake' ? dsh.state.joined : dsh.state.turn),
    ],
    [dsh.current, piTransition, ({ turn }) => turn < dsh.current.state.turn],
  ]
  for (const [side, transition, isOld] of sides) {
    for (const event of side?.events.filter(isOld) ?? []) {
      const [state, ...effects] = transition(side.state, event)
      assert.ok(state === side.state && effects.length === 0, `a late ${event.type} changed something`)
    }
  }
}

const count = (list, key) => list.filter(each => each === key).length

function assertNothingLost({ dsh, prompts, handled, file }) {
  const { log, queue, turns, calls } = dsh
  for (const key of prompts) {
    const copies = count([...log, ...queue], key)
    assert.ok(copies === 1 || (copies === 0 && handled.has(key)), `${key} is in the log or the queue ${copies} times`)
  }
  assert.equal(new Set(log).size, log.length, 'something is logged twice')
  for (const call of calls) {
    assert.equal(count(log, call), 1)
    assert.ok(file.filter(({ key, cutOff }) => key === call && !cutOff).length <= 1, `Pi has two results of ${call}`)
  }
  assert.equal(dsh.state.phase, 'idle', 'a turn has not ended')
  for (const { kind, error } of turns) assert.ok(kind !== 'error' || error, 'a failed turn gives no reason')
}

function assertSameConversation({ dsh, file }) {
  const seen = file.filter(({ omitted, failed, key }) => !omitted && !(failed && !dsh.log.includes(key)))
  // A package that aborts sees the answer end there, even if the rest is already on its way.
  assert.deepEqual(
    seen.map(({ key, failed, byPackage }) => (failed && !byPackage ? `${key}, cut off` : key)).sort(),
    dsh.log.toSorted(),
  )
  assert.deepEqual([dsh.current.state.phase, dsh.current.state.busy], ['free', 0], "Pi's run has not ended")
}

test(`seed ${SEED}: the two loops lose nothing and always end`, async () => {
  const threadChoices = fc.array(fc.nat(5), { maxLength: 40, size: 'max' })
  const script = fc.array(fc.tuple(fc.constantFrom('prompt', ...Object.keys(ACTIONS)), threadChoices), {
    maxLength: 12,
  })
  const property = fc.property(script, fc.array(fc.nat(7)), (actions, choices) => {
    const world = createWorld([...choices])
    for (const [action, steps] of actions) {
      ACTIONS[action](world)
      for (const choice of steps) world.scheduler.step(choice)
      assertLateChangesNothing(world)
    }
    world.rest()
    assertNothingLost(world)
    // The user goes on, with a model that answers. That takes up what was left in the queue.
    world.choose = () => 0
    world.prompt('nextTurn')
    world.rest()
    assertNothingLost(world)
    assert.deepEqual(world.dsh.queue, [])
    assertSameConversation(world)
  })
  await fc.assert(property, { seed: SEED, numRuns: RUNS })
})
