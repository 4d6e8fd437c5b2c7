/** Runs npm and git with no terminal to ask on. */
import { spawn } from 'cross-spawn'
import { withNodeFirst } from '../../../common/search-path.ts'
import { withoutCredentials } from '../../../common/url-credentials.ts'

const LIMIT_MINUTES = 20
const KEPT_CHARACTERS = 64_000

export interface RunOptions {
  cwd: string
  env?: NodeJS.ProcessEnv
  signal?: AbortSignal
}

/** A program that ran and failed. `message` is its error output, without credentials. */
export class ProgramError extends Error {}

/** Resolves to the program's standard output. */
export function run(program: 'npm' | 'git', args: string[], { cwd, env, signal }: RunOptions): Promise<string> {
  const inherited = { ...(program === 'npm' ? withNodeFirst(process.env, process.execPath) : process.env) }
  // Inside a git hook these would point git at the user's own repository.
  for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_OBJECT_DIRECTORY']) delete inherited[name]
  const limit = AbortSignal.timeout(LIMIT_MINUTES * 60_000)
  return new Promise((resolve, reject) => {
    const child = spawn(program, args, {
      cwd,
      env: { ...env, ...inherited, GIT_TERMINAL_PROMPT: '0' },
      stdio: ['ignore', 'pipe', 'pipe'],
      signal: signal ? AbortSignal.any([signal, limit]) : limit,
      // npm puts off a polite signal until its requests have ended.
      killSignal: 'SIGKILL',
      // A session of its own keeps ssh from asking for a passphrase on DSH's terminal.
      detached: program === 'git' && process.platform !== 'win32',
    })
    const stop = () => child.kill('SIGKILL')
    process.once('exit', stop)
    let output = ''
    let errors = ''
    child.stdout!.setEncoding('utf8').on('data', text => (output = (output + text).slice(-KEPT_CHARACTERS)))
    child.stderr!.setEncoding('utf8').on('data', text => (errors = (errors + text).slice(-KEPT_CHARACTERS)))
    child.on('error', (error: NodeJS.ErrnoException) => {
      process.off('exit', stop)
      // The error is not kept as a cause: it lists the arguments, credentials included.
      if (signal?.aborted) reject(new Error('it was cancelled'))
      else if (limit.aborted) reject(new Error(`${program} took more than ${LIMIT_MINUTES} minutes; check the network`))
      else reject(new Error(`${program} did not start (${error.code}); install ${program} and put it on PATH`))
    })
    child.on('close', code => {
      process.off('exit', stop)
      if (code === 0) resolve(output.trim())
      else reject(new ProgramError(withoutCredentials(errors.trim()) || `${program} ended with code ${code}`))
    })
  })
}
