/** Reads and extends PATH, whose name has any letter case on Windows. */
import { existsSync, realpathSync } from 'node:fs'
import { delimiter, dirname, isAbsolute, join } from 'node:path'

type Env = NodeJS.ProcessEnv

const variableIn = (env: Env): string => Object.keys(env).find(name => name.toUpperCase() === 'PATH') ?? 'PATH'

const foldersIn = (env: Env): string[] => env[variableIn(env)]?.split(delimiter) ?? []

export const programFile = (name: string): string =>
  process.platform === 'win32' && !name.endsWith('.exe') ? `${name}.exe` : name

/** Every program of that name on PATH, in order. A relative folder would let a project supply it, and is left out. */
export function programsOnPath(name: string, env: Env = process.env): string[] {
  const folders = foldersIn(env).filter(folder => isAbsolute(folder))
  return [...new Set(folders.map(folder => join(folder, programFile(name))))].filter(file => existsSync(file))
}

/** `env`, in which `node` and `npx` are found even if the user's PATH has neither. */
export function withNodeLast(env: Env, node: string): Env {
  const folders = foldersIn(env)
  if (folders.includes(dirname(node))) return env
  return { ...env, [variableIn(env)]: [...folders, dirname(node)].join(delimiter) }
}

/** `env` for npm, which runs on the first `node` on PATH and builds native modules for that one. */
export function withNodeFirst(env: Env, node: string): Env {
  const [first] = programsOnPath('node', env)
  if (first && realpathSync(first) === realpathSync(node)) return withNodeLast(env, node)
  return { ...env, [variableIn(env)]: [dirname(node), ...foldersIn(env)].join(delimiter) }
}
