// The lock file, a snapshot and the route cache, as the first release wrote them.
import assert from 'node:assert/strict'
import { cpSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { test } from 'node:test'
import { RouteCache } from '../../src/credentials-oauth/routes/route-cache.ts'
import { createProfile, LOCK } from '../packages/profile.js'
import { startRegistry } from '../packages/registry.js'
import { FIXTURES } from './stored.js'

test('the lock file still pins a package and its dependency', async t => {
  const registry = await startRegistry(t)
  const lock = JSON.parse(readFileSync(join(FIXTURES, 'profile/pi2dsh-lock.json'), 'utf8'))
  const pin = lock.packages['npm:kit']
  // The bytes of an archive depend on the zlib that packs it.
  pin.tree['node_modules/words'].integrity = registry.publish('words', '1.0.0', { 'index.js': '' })
  pin.integrity = registry.publishSayer('kit', '1.0.0', { dependencies: { words: '^1' } })
  registry.publish('words', '1.1.0', { 'index.js': '' })
  registry.publishSayer('kit', '2.0.0')
  const profile = createProfile(t, { registry, files: { [LOCK]: lock } })
  const { names, problems } = await profile.resolve(['kit'])
  assert.deepEqual([names, problems], [['kit@1.0.0'], []])
  assert.deepEqual(profile.lock, lock.packages)
  assert.ok(registry.requests.includes('/words/-/words-1.0.0.tgz'))
})

test('a snapshot still loads', async t => {
  const profile = createProfile(t)
  cpSync(join(FIXTURES, 'snapshot'), profile.path('frozen'), { recursive: true })
  const { names, problems } = await profile.resolve([profile.path('frozen')])
  assert.deepEqual([names, problems], [['solo@1.0.0'], []])
})

test('the route cache is still found and read', () => {
  const [file] = readdirSync(join(FIXTURES, 'routes'))
  const { version: _, ...known } = JSON.parse(readFileSync(join(FIXTURES, 'routes', file), 'utf8'))
  assert.equal(known.routes[0].id, 'guess')
  assert.deepEqual(new RouteCache({ home: FIXTURES, profile: '/sandbox/home/.dsh/profiles/web/' }).read(), known)
})
