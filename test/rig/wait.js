import { setTimeout as sleep } from 'node:timers/promises'

/** Only a hung test should reach this, however busy the machine is. */
export const PATIENCE_MS = Number(process.env.PI2DSH_TEST_PATIENCE_MS ?? 120_000)

/** Polls `probe` and resolves to its first truthy value. */
export async function until(probe, what = String(probe), timeoutMs = PATIENCE_MS) {
  const deadline = Date.now() + timeoutMs
  do {
    const value = await probe()
    if (value) return value
    await sleep(20)
  } while (Date.now() < deadline)
  throw new Error(`gave up waiting for ${what}`)
}
