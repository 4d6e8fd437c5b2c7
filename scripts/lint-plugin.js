// The project's own rule for oxlint.
import { dirname, join, relative, resolve, sep } from 'node:path'
import { repo } from './repo.js'
import { mayImport } from './rooms.js'

const roomOf = file => relative(join(repo, 'src'), dirname(file)).replaceAll(sep, '/') || '.'

function direction(context) {
  function check({ source }) {
    if (!String(source?.value).startsWith('.')) return
    const [from, to] = [context.filename, resolve(dirname(context.filename), source.value)].map(roomOf)
    if (!mayImport(from, to))
      context.report({ node: source, message: `${from} may not import from ${to}; scripts/rooms.js has the order` })
  }
  const kinds = [
    'ImportDeclaration',
    'ImportExpression',
    'ExportNamedDeclaration',
    'ExportAllDeclaration',
    'TSImportType',
  ]
  return Object.fromEntries(kinds.map(kind => [kind, check]))
}

export default { meta: { name: 'rooms' }, rules: { direction: { create: direction } } }
