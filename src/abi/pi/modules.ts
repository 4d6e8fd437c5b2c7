/** Imports a package's modules, and gives it the pinned Pi for every import that Pi offers. */
import { registerHooks } from 'node:module'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { createJiti, type Jiti } from 'jiti'
import { PI_PACKAGE } from '../../vendor/locate.ts'
import { hostModules, root } from '../../vendor/pi.ts'

/** What packages import. A feature may replace a module here before the first import. */
export const offeredModules: Record<string, object> = { ...hostModules }

const REGISTRY = 'pi2dsh.modules'
const QUERY = '?pi2dsh='
const piEntry = pathToFileURL(join(root, 'dist', 'index.js')).href

/**
 * Node imports compiled ES modules itself, past jiti, and would bind them to whatever copy of Pi lies on disk.
 * The URL is a real file of Pi's plus a query, because packages turn `import.meta.resolve` results into paths.
 */
function hookNativeImports(): void {
  Object.defineProperty(globalThis, Symbol.for(REGISTRY), { value: offeredModules })
  registerHooks({
    resolve(specifier, context, next) {
      const name = specifier === piEntry ? PI_PACKAGE : specifier
      if (!Object.hasOwn(offeredModules, name)) return next(specifier, context)
      return { url: piEntry + QUERY + encodeURIComponent(name), format: 'module', shortCircuit: true }
    },
    load(url, context, next) {
      if (!url.startsWith(piEntry + QUERY)) return next(url, context)
      const name = decodeURIComponent(url.slice((piEntry + QUERY).length))
      const lines = Object.keys(offeredModules[name]!).map(
        (key, index) => `const _${index} = m[${JSON.stringify(key)}]; export { _${index} as ${JSON.stringify(key)} }`,
      )
      const head = `const m = globalThis[Symbol.for('${REGISTRY}')][${JSON.stringify(name)}]`
      return { format: 'module', source: [head, ...lines].join('\n'), shortCircuit: true }
    },
  })
}

let jiti: Jiti | undefined

/** The default export of an extension. TypeScript is evaluated afresh on each call, as a reload needs. */
export function importExtension(path: string, home: string): Promise<unknown> {
  if (!jiti) {
    hookNativeImports()
    jiti = createJiti(piEntry, {
      fsCache: join(home, 'cache', 'jiti'),
      moduleCache: false,
      tryNative: false,
      virtualModules: offeredModules,
    })
  }
  return jiti.import(path, { default: true })
}
