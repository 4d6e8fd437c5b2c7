/** Keeps V8's bytecode for the modules that jiti evaluates, which Node's own compile cache does not cover. */
import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import vm from 'node:vm'
import { replaceFile } from '../../common/replace.ts'

/** A file is a SHA-256 of the source and the bytecode, then the bytecode. V8 checks neither, and trusts what it gets. */
const DIGEST_BYTES = 32
const digestOf = (source: string, bytecode: Buffer): Buffer =>
  hash('sha256', hash('sha256', source) + hash('sha256', bytecode), 'buffer')

function read(file: string, source: string): Buffer | undefined {
  try {
    const content = readFileSync(file)
    const bytecode = content.subarray(DIGEST_BYTES)
    return digestOf(source, bytecode).equals(content.subarray(0, DIGEST_BYTES)) ? bytecode : undefined
  } catch {
    return undefined
  }
}

/**
 * jiti has no hook for compiling, so this wraps the function that it calls, for sources that hold `sign` alone.
 * Returns the function that saves. The later that is called, the more functions have been compiled and are kept.
 */
export function keepBytecode(folder: string, sign: string): () => void {
  const unsaved = new Map<string, { source: string; script: vm.Script }>()
  const { runInThisContext } = vm
  vm.runInThisContext = (source, options) => {
    if (typeof options !== 'object' || !options?.filename || !String(source).includes(sign))
      return runInThisContext(source, options)
    const file = join(folder, hash('sha256', `1 ${process.version} ${options.filename}`))
    const cachedData = read(file, source)
    const script = new vm.Script(source, { ...options, cachedData })
    if (!cachedData || script.cachedDataRejected) unsaved.set(file, { source, script })
    return script.runInThisContext(options)
  }
  return () => {
    try {
      for (const [file, { source, script }] of unsaved) {
        const bytecode = script.createCachedData()
        replaceFile(file, Buffer.concat([digestOf(source, bytecode), bytecode]))
      }
    } catch {
      // A cache that cannot be written only costs time.
    }
    unsaved.clear()
  }
}
