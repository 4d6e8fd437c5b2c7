import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { repo } from '../rig/index.js'
import { scenarios } from './scenarios/index.js'

export const corpusFolder = name => join(repo, 'test/hosts/corpus/node_modules', name)

export const manifestOf = folder => JSON.parse(readFileSync(join(folder, 'package.json'), 'utf8'))

/** The packages of test/hosts/corpus, as `grade` takes them. */
export const pinned = scenarios.map(scenario => {
  const folder = corpusFolder(scenario.name)
  return { name: scenario.name, version: manifestOf(folder).version, folder, scenario }
})
