/** Imports a package's modules, and gives it the pinned Pi for every import that Pi offers. */
import { createRequire, flushCompileCache, isBuiltin, registerHooks, type ResolveHookSync } from 'node:module'
import { dirname, join } from 'node:path'
import { fileURLToPath, pathToFileURL } from 'node:url'
import type { Jiti, JitiOptions } from 'jiti'
import { PI_PACKAGE } from '../../vendor/locate.ts'
import { hostModules, root } from '../../vendor/pi.ts'
import { keepBytecode } from './bytecode.ts'
import { Resolutions } from './resolutions.ts'
import { runAs } from './supervise.ts'

/** What packages import. A feature may replace a module here before the first import. */
export const offeredModules: Record<string, object> = { ...hostModules }

const REGISTRY = 'pi2dsh.modules'
const IMPORTER = 'pi2dsh.importer'
const QUERY = '?pi2dsh='
const piFile = join(root, 'dist', 'index.js')
const piEntry = pathToFileURL(piFile).href

/** Compiled code is saved this long after a load as well as at exit, which a process that is killed never reaches. */
const FLUSH_DELAY_MS = 1000

const requireHere = createRequire(import.meta.url)

/** A relative path or a package's name, with nothing that a URL would read differently. */
const isPlain = (specifier: unknown): specifier is string =>
  typeof specifier === 'string' && !/[?#%:]|node_modules/.test(specifier) && !isBuiltin(specifier)

/** Node's own resolution. `require` is left alone: a hook is not told the `paths` that it may have been given. */
function remembering(resolutions: Resolutions): ResolveHookSync {
  return (specifier, context, next) => {
    const { parentURL } = context
    const conditions = [...context.conditions]
    if (!conditions.includes('import') || !parentURL?.startsWith('file:') || !isPlain(specifier))
      return next(specifier, context)
    const question = [conditions.join(), dirname(fileURLToPath(parentURL)), specifier] as const
    const known = resolutions.get(...question)
    if (known) return { url: pathToFileURL(known).href, shortCircuit: true }
    const found = next(specifier, context)
    if (/^file:[^?#]*$/.test(found.url)) resolutions.set(...question, fileURLToPath(found.url))
    return found
  }
}

/**
 * The URL is a real file of Pi's plus a query, because packages turn `import.meta.resolve` results into paths.
 * `require` caches by path alone, so for it only the main module can keep that file's name.
 */
function urlOf(name: string, required: boolean): string {
  const ownName = required && offeredModules[name] !== offeredModules[PI_PACKAGE]
  return `${piEntry}${ownName ? `.${name.replaceAll('/', '+')}.cjs` : ''}${QUERY}${encodeURIComponent(name)}`
}

const formatOf = (url: string): string => (url.startsWith(piEntry + QUERY) ? 'module' : 'commonjs')

function sourceOf(name: string, format: string): string {
  const module = `globalThis[Symbol.for('${REGISTRY}')][${JSON.stringify(name)}]`
  if (format === 'commonjs') return `module.exports = ${module}`
  const lines = Object.keys(offeredModules[name]!).map(
    (key, index) => `const _${index} = m[${JSON.stringify(key)}]; export { _${index} as ${JSON.stringify(key)} }`,
  )
  return [`const m = ${module}`, ...lines].join('\n')
}

/** Node loads compiled modules itself, past jiti, and would bind them to whatever copy of Pi lies on disk. */
function hookNativeImports(resolveFile: ResolveHookSync): void {
  Object.defineProperty(globalThis, Symbol.for(REGISTRY), { value: offeredModules })
  registerHooks({
    resolve(specifier, context, next) {
      const name = specifier === piEntry || specifier === piFile ? PI_PACKAGE : specifier
      if (!Object.hasOwn(offeredModules, name)) return resolveFile(specifier, context, next)
      const url = urlOf(name, [...context.conditions].includes('require'))
      return { url, format: formatOf(url), shortCircuit: true }
    },
    load(url, context, next) {
      const name = url.startsWith(piEntry) && url.split(QUERY)[1]
      if (!name) return next(url, context)
      const format = formatOf(url)
      return { format, source: sourceOf(decodeURIComponent(name), format), shortCircuit: true }
    },
  })
}

/** jiti's `import.meta.resolve` ends in `require.resolve`, which Node 22 does not pass through the hooks. */
function withOffered(resolve: Jiti['esmResolve']): (specifier: string, from?: string) => string {
  return (specifier, from) =>
    Object.hasOwn(offeredModules, specifier)
      ? (resolve(specifier, { try: true }) ?? urlOf(specifier, true).split(QUERY)[0]!)
      : resolve(specifier, from)
}

/**
 * jiti has no hook for resolution. It hands each module its `import` as the variable `jitiImport`, so one statement at
 * the top of the transformed code swaps that for one that names the file outright. All else stays jiti's, as under Pi.
 */
function rememberingTransform(resolutions: Resolutions): JitiOptions['transform'] {
  const importer = (load: Jiti['import'], resolve: Jiti['esmResolve'], parent: string): Jiti['import'] => {
    const folder = dirname(parent)
    const fileOf = (specifier: string): string | undefined => {
      const known = resolutions.get('jiti', folder, specifier)
      const url = known ? undefined : resolve(specifier, { try: true })
      if (!url) return known
      resolutions.set('jiti', folder, specifier, fileURLToPath(url))
      return fileURLToPath(url)
    }
    return (specifier, options) => {
      const onDisk = !options && isPlain(specifier) && !(specifier in offeredModules)
      return load((onDisk && fileOf(specifier)) || specifier, options)
    }
  }
  const adapt = (...args: Parameters<typeof importer>): unknown[] => [importer(...args), withOffered(args[1])]
  Object.defineProperty(globalThis, Symbol.for(IMPORTER), { value: adapt })
  const swap = `[jitiImport, jitiESMResolve] = globalThis[Symbol.for('${IMPORTER}')](jitiImport, jitiESMResolve, __filename);`
  let plain: Jiti | undefined
  return options => {
    plain ??= createJiti({ fsCache: false })
    const result = plain.options.transform!(options)
    return { ...result, code: result.code.replace(/^(#!.*\n)?\s*(["']use strict["'];)?/, head => `${head};${swap}`) }
  }
}

/** Importing jiti as an ES module would have Node parse all of it once more, for its export names. */
function createJiti(options: JitiOptions): Jiti {
  return (requireHere('jiti') as typeof import('jiti')).createJiti(piEntry, options)
}

let loader: { jiti: Jiti; flush: NodeJS.Timeout } | undefined

function createLoader(cache: string): NonNullable<typeof loader> {
  const resolutions = new Resolutions(join(cache, 'resolutions.json'))
  const jiti = createJiti({
    // The number is the version of what the transform adds.
    fsCache: join(cache, 'typescript-2'),
    moduleCache: false,
    tryNative: false,
    virtualModules: offeredModules,
    transform: rememberingTransform(resolutions),
  })
  hookNativeImports(remembering(resolutions))
  const saveBytecode = keepBytecode(join(cache, 'bytecode'), IMPORTER)
  process.on('exit', saveBytecode)
  const save = (): void => {
    saveBytecode()
    flushCompileCache()
  }
  return { jiti, flush: setTimeout(save, FLUSH_DELAY_MS).unref() }
}

/** The default export of an extension. TypeScript is evaluated afresh on each call, as a reload needs. */
export async function importExtension(path: string, home: string): Promise<unknown> {
  // Otherwise the time spent on saving the caches would be charged to the first package.
  const { jiti, flush } = (loader ??= runAs(undefined, () => createLoader(join(home, 'cache'))))
  try {
    return await jiti.import(path, { default: true })
  } finally {
    flush.refresh()
  }
}
