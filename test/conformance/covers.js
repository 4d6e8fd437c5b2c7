import assert from 'node:assert/strict'
import { capabilities } from '../../src/abi/protocol/capabilities/index.ts'

/**
 * Says that the calling test file proves these rows of the capability table. Write the names as string literals:
 * `coverage.test.js` reads them from the source.
 */
export function covers(...rows) {
  for (const row of rows) assert.ok(Object.hasOwn(capabilities, row), `the capability table has no row "${row}"`)
}
