import assert from 'node:assert/strict'
import { test } from 'node:test'
import { setImmediate } from 'node:timers/promises'
import { setFlagsFromString } from 'node:v8'
import { runInNewContext } from 'node:vm'
import { intern, internContributions } from '../../src/abi/dsh/process/intern.ts'

test('sessions share what is equal, also when one of them has more', () => {
  const offer = (...names) => ({ packages: [], commands: [{ name: 'go' }], skills: names.map(name => ({ name })) })
  const [first, second] = [offer('a'), offer('b', 'a')].map(internContributions)
  assert.equal(second.commands, first.commands)
  assert.equal(second.skills[1], first.skills[0])
  assert.deepEqual(second, offer('b', 'a'))
})

test('a value that no session holds is let go', async () => {
  setFlagsFromString('--expose-gc')
  const held = new WeakRef(intern({ name: 'gone' }))
  await setImmediate()
  runInNewContext('gc')()
  assert.equal(held.deref(), undefined)
  const again = { name: 'gone' }
  assert.equal(intern(again), again)
})
