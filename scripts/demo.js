// Does what a new user does, in a scratch DSH home: install the plugin, list a Pi extension, ask for its tool.
import { mkdirSync } from 'node:fs'
import { basename, join } from 'node:path'
import { call, createWorld, piExample } from '../test/rig/index.js'
import { pack } from './package.js'

const PROMPT = 'Use the todo tool to add "Try a Pi package in DSH", then list the todos and tell me what the tool said.'

const SCRIPT = [
  call('todo', { action: 'add', text: 'Try a Pi package in DSH' }),
  call('todo', { action: 'list' }),
  request => `The todo tool said:\n${request.toolResults.join('\n')}`,
]

const { DEEPSEEK_API_KEY, DEEPSEEK_BASE_URL } = process.env

function expectSuccess(what, { code, stdout, stderr }) {
  if (code !== 0) throw new Error(`${what} failed with exit code ${code}.\n${stdout}${stderr}`)
}

const env = DEEPSEEK_API_KEY ? { DEEPSEEK_API_KEY, DEEPSEEK_BASE_URL } : {}
const world = await createWorld(null, { install: false, script: SCRIPT, env })
try {
  console.log('1. Packing the plugin')
  const folder = join(world.root, 'packed')
  mkdirSync(folder)
  const tarball = await pack(folder)

  console.log(`\n2. Installing it into a scratch DSH home\n   $ dsh plugin --profile headless add ${basename(tarball)}`)
  expectSuccess('dsh plugin add', await world.plugin('headless', 'add', tarball))

  const yaml = `- id: pi2dsh\n  config:\n    piPackages:\n      - ${JSON.stringify(piExample('todo.ts'))}\n`
  world.write('$DSH_HOME/profiles/headless/cordis.patch.yml', yaml)
  console.log("\n3. Listing the todo extension that ships with Pi, unmodified, in the profile's cordis.patch.yml")
  console.log(yaml.trimEnd().replace(/^/gm, '   '))

  console.log(
    DEEPSEEK_API_KEY
      ? "\n4. Running one turn with DeepSeek's model, since DEEPSEEK_API_KEY is set"
      : '\n4. Running one turn. DEEPSEEK_API_KEY is not set, so the model is a script on loopback that calls the tool\n' +
          '   and repeats its results. DSH, the plugin and the extension are real.',
  )
  console.log(`   $ dsh --profile headless '${PROMPT}'\n`)
  const turn = await world.dsh(PROMPT, { timeoutMs: 600_000 })
  expectSuccess('The turn', turn)
  process.stderr.write(turn.stderr)
  process.stdout.write(turn.stdout)
  if (!DEEPSEEK_API_KEY && !turn.stdout.includes('Added todo #1')) throw new Error('The todo tool did not answer.')
} finally {
  await world.close()
}
