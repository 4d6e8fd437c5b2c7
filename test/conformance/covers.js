import assert from 'node:assert/strict'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { after } from 'node:test'
import { commonEnv } from '../rig/world.js'

const folder = mkdtempSync(join(tmpdir(), 'pi2dsh-usage-'))
const file = join(folder, 'rows')
writeFileSync(file, '')
process.on('exit', () => rmSync(folder, { recursive: true }))
Object.assign(commonEnv, { NODE_OPTIONS: `--import=${new URL('usage.js', import.meta.url)}`, PI2DSH_TEST_USAGE: file })

const used = () => readFileSync(file, 'utf8').split('\n').slice(0, -1)

/**
 * Says that the calling test, or outside one the file, proves these rows of the capability table. It fails unless a
 * package under DSH uses each before it ends. Write the names as string literals: `coverage.unit.test.js` reads them.
 */
export function covers(...rows) {
  const from = used().length
  after(() => {
    const seen = new Set(used().slice(from))
    const unseen = rows.filter(row => !seen.has(row))
    assert.deepEqual(unseen, [], `no package used ${unseen.join(', ')}`)
  })
}
