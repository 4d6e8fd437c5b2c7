// The test rig; docs/development.md describes it.
import { join } from 'node:path'
import { piFolder } from '../../scripts/repo.js'

export { dshBin, repo } from '../../scripts/repo.js'
export { isAlive, tarball } from './install.js'
export { call, calls, startModel, textOf } from './model.js'
export { until } from './wait.js'
export { createWorld } from './world.js'

/** The path of an example extension that ships with Pi, such as 'hello.ts'. */
export const piExample = name => join(piFolder, 'examples/extensions', name)
