// Node runs no TypeScript under node_modules and a git install runs no build, so every entry loads its code here.
import { existsSync } from 'node:fs'
import { fileURLToPath } from 'node:url'

let jiti
let previous = Promise.resolve()

/**
 * Imports `src/<name>.ts`: from `dist/` in a packed plugin, else through jiti.
 * The build finds its entry points by looking for `load('<name>')` in this folder.
 */
export function load(name) {
  const built = new URL(`../dist/${name}.js`, import.meta.url)
  if (existsSync(built)) return import(built.href)
  // One at a time: jiti hands a second importer the exports of a module that is still being evaluated.
  const loading = previous.then(() => loadSource(name))
  previous = loading.catch(() => {})
  return loading
}

async function loadSource(name) {
  const { createJiti } = await import('jiti')
  jiti ??= createJiti(import.meta.url, {
    fsCache: fileURLToPath(new URL('../.cache/jiti', import.meta.url)),
    interopDefault: false,
    nativeModules: ['@deepseek-ai', '@earendil-works'],
  })
  return jiti.import(fileURLToPath(new URL(`../src/${name}.ts`, import.meta.url)))
}
