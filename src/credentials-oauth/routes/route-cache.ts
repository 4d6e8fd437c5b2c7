/** Keeps the last list of Pi routes on disk, so that DSH can offer them before, or without, a process. */
import { join } from 'node:path'
import { isObject, readJsonIfSound, writeJson } from '../../abi/common/json.ts'
import { shortHash } from '../../abi/common/short-hash.ts'
import type { PiRoute } from '../../abi/protocol/models.ts'
import type { Places } from '../../abi/protocol/packages.ts'

const VERSION = 1

export interface Known {
  routes: PiRoute[]
  /** Digests of what the list was made from: Pi's files, and the configured packages. */
  files?: string
  packages?: string
}

const isModel = (model: unknown): boolean =>
  isObject(model) && typeof model.id === 'string' && Array.isArray(model.levels) && Array.isArray(model.input)

function isRoute(route: unknown): route is PiRoute {
  if (!isObject(route) || !Array.isArray(route.grounds) || !Array.isArray(route.models)) return false
  return [route.id, route.name].every(text => typeof text === 'string' && text) && route.models.every(isModel)
}

export class RouteCache {
  private readonly file: string
  private saved = ''

  /** Profiles share a home but not their packages, so each has a file. */
  constructor({ home, profile }: Places) {
    this.file = join(home, 'routes', `${shortHash(profile)}.json`)
  }

  /** A file that is damaged or of another version counts as none. */
  read(): Known {
    const { version, routes, files, packages } = readJsonIfSound(this.file) ?? {}
    if (version !== VERSION || !Array.isArray(routes) || !routes.every(isRoute)) return { routes: [] }
    const known = { routes, files: String(files), packages: String(packages) }
    this.saved = JSON.stringify(known)
    return known
  }

  write({ routes, files, packages }: Known): void {
    const known = { routes, files, packages }
    if (JSON.stringify(known) === this.saved) return
    this.saved = JSON.stringify(known)
    try {
      writeJson(this.file, { version: VERSION, ...known })
    } catch {
      // Without the file, the next start asks a process.
    }
  }
}
