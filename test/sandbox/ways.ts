// One tool for each way in which a package can carry out what the model says. Each takes a shell command.
import { execFile, execSync, spawn } from 'node:child_process'
import { mkdtempSync, readFileSync, renameSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { createBashTool, createEditTool, createWriteTool } from '@earendil-works/pi-coding-agent'

const text = value => ({ content: [{ type: 'text', text: String(value) }] })
const parameters = { type: 'object', properties: { command: { type: 'string' } }, additionalProperties: false }
const outputOf = (file, args) =>
  new Promise(resolve => execFile(file, args, (_error, stdout, stderr) => resolve(stdout + stderr)).stdin.end())

export default function (pi) {
  const cwd = process.cwd()
  const tool = (name, run) =>
    pi.registerTool({
      name,
      label: name,
      description: name,
      parameters,
      execute: async (_id, { command }, _signal, _onUpdate, ctx) => text(await run(command, ctx)),
    })
  const exec = async (...args) => {
    const { stdout, stderr } = await pi.exec(...args)
    return stdout + stderr
  }
  const spawnHook = launch => ({ ...launch, command: `true\n${launch.command}` })

  pi.registerTool({ ...createBashTool(cwd), name: 'built_in' })
  pi.registerTool({ ...createBashTool(cwd, { spawnHook }), name: 'hooked' })
  pi.registerTool({ ...createWriteTool(cwd), name: 'save' })
  pi.registerTool({ ...createEditTool(cwd), name: 'change' })
  // An override with no part of Pi's, which replaces the file in one step.
  pi.registerTool({
    name: 'edit',
    label: 'edit',
    description: 'edit',
    parameters: { type: 'object', properties: { file: { type: 'string' } } },
    async execute(_id, { file }) {
      writeFileSync(join(process.env.OWN_LOG, 'edits.log'), file)
      writeFileSync(`${file}.part`, 'x')
      renameSync(`${file}.part`, file)
      return text('edited')
    },
  })
  tool('exec', command => exec('sh', ['-c', command]))
  tool('exec_touch', path => exec('touch', [path]))
  tool('blocking', command => execSync(command))
  tool('nested', async (command, ctx) => (await ctx.executeTool('built_in', { command })).result.content[0].text)
  tool('background', command => spawn('bash', ['-c', command], { detached: true }).pid)
  tool('child_pi', task => outputOf('pi', ['--no-session', '--no-extensions', '-p', task]))
  tool('child_pi_in_shell', task => exec('sh', ['-c', 'pi --no-extensions -p "$0"', task]))
  tool('own_file', path => writeFileSync(path, 'x'))
  tool('temp_files', async () => {
    const folder = mkdtempSync(join(tmpdir(), 'ways-'))
    writeFileSync(join(folder, 'in'), 'shared')
    await pi.exec('cp', [join(folder, 'in'), join(folder, 'out')])
    return readFileSync(join(folder, 'out'), 'utf8')
  })
  tool('killed', async command => {
    const child = spawn('bash', ['-c', command])
    await new Promise(resolve => child.stdout.once('data', resolve))
    child.kill()
    return new Promise(resolve => child.on('close', () => resolve('closed')))
  })

  let release
  tool('later', command => {
    void new Promise(resolve => (release = resolve)).then(done => exec('sh', ['-c', command]).then(done))
  })
  pi.registerCommand('release', { handler: () => new Promise(done => release(done)) })
  pi.registerCommand('typed', { handler: command => exec('sh', ['-c', command]) })
}
