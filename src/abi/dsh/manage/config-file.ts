/** The plugin's config in the user's YAML, as it is on disk. */
import { existsSync, readFileSync, realpathSync, statSync } from 'node:fs'
import { isObject, keyOf, type JsonObject } from '../../common/json.ts'
import { replaceFile } from '../../common/replace.ts'
import { messageOf } from '../../protocol/channel.ts'
import { editYaml, type Path, readYaml } from './yaml-edit.ts'

export class ConfigFile {
  readonly path: string
  private readonly id: string
  private readonly original: string
  private text: string

  /** `id` is that of the plugin's row. */
  constructor(path: string, id: string) {
    this.path = path
    this.id = id
    this.text = this.original = this.read()
  }

  get changed(): boolean {
    return this.text !== this.original
  }

  get config(): JsonObject {
    const { config } = this.row().row ?? {}
    return isObject(config) ? config : {}
  }

  get(key: string): unknown {
    return this.config[keyOf(this.config, key)]
  }

  /** `path` starts within the config. */
  set([key, ...rest]: Path, value: unknown): void {
    if (!this.row().row) this.edit([this.row().index], { id: this.id })
    this.edit([this.row().index, 'config', keyOf(this.config, String(key)), ...rest], value)
  }

  save(): void {
    if (![this.original, this.text].includes(this.read()))
      throw new Error(`${this.path} was edited meanwhile; run the command again`)
    const file = existsSync(this.path) ? realpathSync(this.path) : this.path
    replaceFile(file, this.text, { isPrivate: ((statSync(file, { throwIfNoEntry: false })?.mode ?? 0) & 0o077) === 0 })
  }

  private read(): string {
    return existsSync(this.path) ? readFileSync(this.path, 'utf8') : ''
  }

  private edit(path: Path, value: unknown): void {
    this.text = this.named(() => editYaml(this.text, path, value))
  }

  /** Of several rows, the one with the config. Without any, where a new one goes. */
  private row(): { index: number; row?: JsonObject } {
    const rows = this.named(() => readYaml(this.text)) ?? []
    if (!Array.isArray(rows)) throw new Error(`${this.path} must hold a list of rows`)
    const isOurs = (row: unknown): row is JsonObject => isObject(row) && row.id === this.id && !('insert' in row)
    const index = [rows.findLastIndex(row => isOurs(row) && 'config' in row), rows.findLastIndex(isOurs)].find(
      at => at >= 0,
    )
    return index === undefined ? { index: rows.length } : { index, row: rows[index] }
  }

  private named<T>(work: () => T): T {
    try {
      return work()
    } catch (cause) {
      throw new Error(`${this.path} is left as it is: ${messageOf(cause)}`, { cause })
    }
  }
}
