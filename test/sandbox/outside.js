import { mkdtempSync, rmSync } from 'node:fs'

/** A folder that only full access may change. A test's own folders are in /tmp, which the workspace mode allows. */
export function outsideFolder(t) {
  const folder = mkdtempSync('/var/tmp/pi2dsh-outside-')
  t.after(() => rmSync(folder, { recursive: true, force: true }))
  return folder
}

export const DENIED = /\[sandbox: file access denied under [a-z-]+ mode\]/
