import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { shortHash } from './short-hash.ts'

/** Runs `task` while no other process runs one for `key`. The hold of a killed process lapses after five seconds. */
export async function exclusively<T>(home: string, key: string, task: () => Promise<T>): Promise<T> {
  const { default: lockfile } = await import('proper-lockfile')
  mkdirSync(join(home, 'locks'), { recursive: true })
  const path = join(home, 'locks', shortHash(key))
  let release
  while (!release) {
    // Losing the hold, as after a laptop's sleep, only repeats work: every write under it is one rename.
    release = await lockfile
      .lock(path, { realpath: false, stale: 5000, update: 1000, onCompromised() {} })
      .catch(async (error: NodeJS.ErrnoException) => {
        if (error.code !== 'ELOCKED') throw error
        await new Promise(done => setTimeout(done, 100))
      })
  }
  try {
    return await task()
  } finally {
    // Fails only when the hold was lost.
    await release().catch(() => {})
  }
}
