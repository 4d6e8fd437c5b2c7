// Puts the fixtures where DSH and the plugin keep such files, and reads them back.
import { globSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { constants, zstdCompressSync } from 'node:zlib'

export const FIXTURES = join(import.meta.dirname, 'fixtures')

const CHECKSUM = { params: { [constants.ZSTD_c_checksumFlag]: 1 } }

export const frameOf = lines => zstdCompressSync(lines.map(line => `${JSON.stringify(line)}\n`).join(''), CHECKSUM)

/** The names of the sessions that were written on these hosts, such as 'rc.8/parent'. */
export const writtenOn = (...hosts) =>
  hosts.flatMap(host => globSync(`${host}/*.log.jsonl`, { cwd: FIXTURES }).map(file => file.replace('.log.jsonl', '')))

function linesIn(world, file) {
  const text = readFileSync(join(FIXTURES, file), 'utf8').replaceAll('/sandbox', world.root)
  return text
    .trim()
    .split('\n')
    .map(line => JSON.parse(line))
}

/** Stores a session, in several frames as DSH does. `edit` may change its lines, and `encode` its bytes. */
export function storeSession(world, name, { edit = lines => lines, encode, withSideFile = true } = {}) {
  const lines = edit(linesIn(world, `${name}.log.jsonl`))
  const [header, ...rows] = lines
  const { id, version, cwd } = header
  const folder = world.path(`$DSH_HOME/sessions/-${cwd.replaceAll('/', '-')}--/${id}`)
  const file = `session${version ? `.v${version}` : ''}.jsonl`
  const { suffix = '.zstd', bytes = Buffer.concat([[header], rows.slice(0, 4), rows.slice(4)].map(frameOf)) } =
    encode?.(lines) ?? {}
  const path = world.write(join(folder, file + suffix), bytes)
  const side = withSideFile && globSync(`${name}.side.jsonl`, { cwd: FIXTURES })[0]
  const entries = side ? linesIn(world, side) : []
  if (side)
    world.write(`$DSH_HOME/pi2dsh/sessions/${id}.jsonl`, entries.map(one => `${JSON.stringify(one)}\n`).join(''))
  return {
    name,
    id,
    header,
    rows,
    entries: entries.slice(1),
    folder,
    path,
    bytes,
    originals: () => readdirSync(folder).filter(entry => entry.includes('.orig')),
    isUntouched: () => readFileSync(path).equals(bytes) && readdirSync(folder).length === 1,
  }
}

/** Takes the plugin out of the world's profiles, as `dsh plugin remove` does. */
export function removePlugin(world) {
  for (const profile of world.host.profiles) {
    const file = `$DSH_HOME/profiles/${profile}/package.json`
    const manifest = JSON.parse(world.read(file))
    manifest.dsh.profile.bundles = manifest.dsh.profile.bundles.filter(name => name !== '@pi2dsh/plugin')
    delete manifest.dependencies['@pi2dsh/plugin']
    world.write(file, manifest)
  }
  world.configure(JSON.stringify([{ id: 'llm-pi-ai', disabled: true }]))
}
