// Writes the files that are derived from the source; with --check, only says whether they are current.
import { existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { format, resolveConfig } from 'prettier'
import { z } from 'zod'
import { capabilities } from '../src/abi/protocol/capabilities/index.ts'
import { configSchema } from '../src/config.ts'
import { PI_VERSION } from '../src/vendor/locate.ts'
import { manifest, repo } from './repo.js'

function schemaFile() {
  const { $schema, ...schema } = z.toJSONSchema(configSchema, { io: 'input' })
  return `${JSON.stringify({ $schema, title: `Config of ${manifest.name} ${manifest.version}`, ...schema }, null, 2)}\n`
}

function capabilitiesPage() {
  const groups = Object.groupBy(
    Object.entries(capabilities),
    ([name]) => /^(event:|pi\.|ctx\.ui\.|ctx\.)/.exec(name)[1],
  )
  const titles = { 'event:': 'Events', 'pi.': '`ExtensionAPI`', 'ctx.': 'Contexts', 'ctx.ui.': '`ctx.ui`' }
  const having = (rows, status) =>
    rows.filter(([, row]) => row.status === status).sort(([a], [b]) => a.localeCompare(b))
  const STATUSES = ['same', 'differs', 'unavailable']
  const lines = [
    '# Capabilities',
    '',
    `How each event and member of Pi ${PI_VERSION}'s extension interface behaves under DSH. \`/pi matrix\` prints the same table,`,
    'and `/pi inspect` grades a package by it. A package that calls something unavailable is named once on stderr; one that',
    'only registers for it is named in `/pi`. [Tests](conformance.md) cover each row that is the same or differs.',
    '',
    '`npm run generate` writes this page from `src/abi/protocol/capabilities/`.',
    '',
    '| | Same | Differs | Unavailable |',
    '|-|-|-|-|',
    ...Object.entries(titles).map(
      ([key, title]) => `|${title}|${STATUSES.map(status => having(groups[key], status).length).join('|')}|`,
    ),
  ]
  for (const [prefix, title] of Object.entries(titles)) {
    const code = name => `\`${name.slice(prefix.length)}\``
    lines.push('', `## ${title}`)
    for (const status of STATUSES) {
      const rows = having(groups[prefix], status)
      if (rows.length === 0) continue
      if (status === 'same') lines.push('', `**Same as in Pi:** ${rows.map(([name]) => code(name)).join(', ')}.`)
      else {
        lines.push('', status === 'differs' ? '**Different:**' : '**Unavailable:**', '')
        lines.push(...rows.map(([name, { note }]) => `- ${code(name)}: ${note.replace(/[<>*]/g, '\\$&')}`))
      }
    }
  }
  return lines.join('\n')
}

const page = join(repo, 'docs/capabilities.md')
const files = {
  'config-schema.json': schemaFile(),
  'docs/capabilities.md': await format(capabilitiesPage(), { ...(await resolveConfig(page)), filepath: page }),
}

for (const [name, text] of Object.entries(files)) {
  const path = join(repo, name)
  if (!process.argv.includes('--check')) writeFileSync(path, text)
  else if (!existsSync(path) || readFileSync(path, 'utf8') !== text) {
    console.error(`${name} does not match the source. Run "npm run generate".`)
    process.exitCode = 1
  }
}
