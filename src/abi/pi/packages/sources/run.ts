/** Runs npm and git with no terminal to ask on. */
import { withNodeFirst } from '../../../common/search-path.ts'
import { withoutCredentials } from '../../../common/url-credentials.ts'

const LIMIT_MINUTES = 20

/** Most starts install nothing. */
let loading: Promise<typeof import('execa')> | undefined

export interface RunOptions {
  cwd: string
  env?: NodeJS.ProcessEnv
  signal?: AbortSignal
}

/** A program that ran and failed. `message` is its error output, without credentials. */
export class ProgramError extends Error {}

/** Resolves to the program's standard output. */
export async function run(program: 'npm' | 'git', args: string[], { cwd, env, signal }: RunOptions): Promise<string> {
  const inherited = { ...(program === 'npm' ? withNodeFirst(process.env, process.execPath) : process.env) }
  // Inside a git hook these would point git at the user's own repository.
  for (const name of ['GIT_DIR', 'GIT_WORK_TREE', 'GIT_INDEX_FILE', 'GIT_OBJECT_DIRECTORY']) delete inherited[name]
  const { execa } = await (loading ??= import('execa'))
  const child = execa(program, args, {
    cwd,
    env: { ...env, ...inherited, GIT_TERMINAL_PROMPT: '0' },
    extendEnv: false,
    stdin: 'ignore',
    cancelSignal: signal,
    timeout: LIMIT_MINUTES * 60_000,
    // npm puts off a polite signal until its requests have ended.
    killSignal: 'SIGKILL',
    // A session of its own keeps ssh from asking for a passphrase on DSH's terminal.
    detached: program === 'git' && process.platform !== 'win32',
    // execa's own errors list the arguments, credentials included.
    reject: false,
  })
  const stop = () => child.kill('SIGKILL')
  process.once('exit', stop)
  const { stdout, stderr, exitCode, code, isCanceled, timedOut } = await child.finally(() => process.off('exit', stop))
  if (exitCode === 0) return stdout.trim()
  if (isCanceled) throw new Error('it was cancelled')
  if (timedOut) throw new Error(`${program} took more than ${LIMIT_MINUTES} minutes; check the network`)
  if (code) throw new Error(`${program} did not start (${code}); install ${program} and put it on PATH`)
  throw new ProgramError(withoutCredentials(stderr.trim()) || `${program} ended with code ${exitCode}`)
}
