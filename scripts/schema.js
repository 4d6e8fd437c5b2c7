// Writes config-schema.json from the zod schema; with --check, only says whether the file is current.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { z } from 'zod'
import { configSchema } from '../src/config.ts'
import { manifest, repo } from './repo.js'

const path = join(repo, 'config-schema.json')
const { $schema, ...schema } = z.toJSONSchema(configSchema, { io: 'input' })
const text = `${JSON.stringify({ $schema, title: `Config of ${manifest.name} ${manifest.version}`, ...schema }, null, 2)}\n`

if (!process.argv.includes('--check')) {
  writeFileSync(path, text)
} else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
  console.error('config-schema.json does not match src/config.ts. Run "npm run schema".')
  process.exitCode = 1
}
