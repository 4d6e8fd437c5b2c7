/**
 * Changes one value in a YAML text, and leaves every other character as it is. The library finds the places; its own
 * writer would change indentation, spacing and line ends.
 */
import { isDeepStrictEqual } from 'node:util'
import {
  isCollection,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Node,
  parseDocument,
  stringify,
  type YAMLMap,
  type YAMLSeq,
} from 'yaml'

export type Path = (string | number)[]
type Collection = YAMLMap<Node, Node | null> | YAMLSeq<Node>

/** DSH's own tag. The expression counts as its text. */
const OPTIONS = { customTags: [{ tag: 'tag:yaml.org,2002:js', resolve: (text: string) => text }] }

function parse(text: string) {
  const document = parseDocument(text, OPTIONS)
  const [error] = document.errors
  if (error)
    throw new Error(`line ${error.linePos?.[0].line} is not valid YAML (${error.message.split(' at line')[0]})`)
  return document
}

export const readYaml = (text: string): unknown => parse(text).toJS()

const inline = (value: unknown): string =>
  stringify([value], { collectionStyle: 'flow', lineWidth: 0, singleQuote: true }).trim().slice(1, -1).trim()
const block = (value: unknown, indent: string): string =>
  stringify(value, { lineWidth: 0, singleQuote: true }).replace(/^(?=.)/gm, indent)

class Text {
  text: string
  private readonly eol: string

  constructor(text: string) {
    this.text = text
    this.eol = text.includes('\r\n') ? '\r\n' : '\n'
  }

  splice(from: number, to: number, text: string): void {
    this.text = this.text.slice(0, from) + text.replaceAll('\n', this.eol) + this.text.slice(to)
  }

  lineStart(at: number): number {
    return this.text.slice(0, at).search(/[^\n\uFEFF]*$/)
  }

  /** The start of the line after that on which the text before `at` ends. */
  nextLine(at: number): number {
    const end = this.text.indexOf('\n', this.text.slice(0, at).trimEnd().length)
    return end < 0 ? this.text.length : end + 1
  }

  indentAt(at: number): string {
    return ' '.repeat(at - this.lineStart(at))
  }

  addLines(after: number, lines: string): void {
    const at = this.nextLine(after)
    this.splice(at, at, at === this.lineStart(at) ? lines : `\n${lines}`)
  }
}

/** Where a node's own text ends. A block collection's range takes in the comments after it. */
function endOf(node: Node): number {
  return isCollection(node) && !node.flow ? spanOf(node as Collection, node.items.length - 1)[1] : node.range![1]
}

function spanOf(collection: Collection, index: number): [number, number] {
  if (isSeq(collection)) return [collection.items[index]!.range![0], endOf(collection.items[index]!)]
  const { key, value } = collection.items[index]!
  return [key.range![0], endOf(value ?? key)]
}

const indexIn = (collection: Collection, key: string | number): number =>
  isSeq(collection)
    ? Number(key) < collection.items.length
      ? Number(key)
      : -1
    : collection.items.findIndex(pair => String(pair.key) === key)

/** `addition` is a list of one item, or an object of one key. */
function append(text: Text, collection: Collection, addition: object): void {
  const [start, count] = [collection.range![0], collection.items.length]
  if (!collection.flow) return text.addLines(endOf(collection), block(addition, text.indentAt(start)))
  const at = count > 0 ? spanOf(collection, count - 1)[1] : start + 1
  text.splice(at, at, `${count > 0 ? ', ' : ''}${inline(addition).slice(1, -1).trim()}`)
}

function remove(text: Text, collection: Collection, index: number): void {
  const [from, to] = spanOf(collection, index)
  if (collection.flow) {
    const [after, before] = [/^\s*,[ \t]*/.exec(text.text.slice(to)), /,\s*$/.exec(text.text.slice(0, from))]
    return text.splice(from - (after ? 0 : (before?.[0].length ?? 0)), to + (after?.[0].length ?? 0), '')
  }
  const start = isSeq(collection) ? text.text.lastIndexOf('-', from - 1) : from
  const [first, next] = [text.lineStart(start), text.nextLine(to)]
  const comment = text.text.indexOf('#', to)
  if (comment >= 0 && comment < next) return text.splice(start, comment, '')
  // The first key of an item shares its line with the dash.
  if (text.text.slice(first, start).trim()) return text.splice(start, spanOf(collection, index + 1)[0], '')
  text.splice(first, next, '')
}

const nested = ([key, ...rest]: Path, value: unknown): unknown =>
  key === undefined ? value : typeof key === 'number' ? [nested(rest, value)] : { [key]: nested(rest, value) }

function change(text: Text, node: Node | null, path: Path, value: unknown, inFlow: boolean, indent: string): void {
  const [key, ...rest] = path
  if (key !== undefined && (isMap(node) || isSeq(node)) && node.items.length > 0) {
    const collection = node as Collection
    const index = indexIn(collection, key)
    if (index < 0) return append(text, collection, nested(path, value) as object)
    if (value === undefined && rest.length === 0) return remove(text, collection, index)
    const child = isSeq(collection) ? collection.items[index]! : collection.items[index]!.value
    return change(text, child, rest, value, Boolean(collection.flow), `${text.indentAt(collection.range![0])}  `)
  }
  const fresh = nested(path, value)
  const [from, to] = isNode(node) ? [node.range![0], endOf(node)] : [text.text.length, text.text.length]
  const isBlank = !node || (isScalar(node) && node.value === null) || (isCollection(node) && node.items.length === 0)
  if (inFlow || !isBlank || typeof fresh !== 'object')
    return text.splice(from, to, (from === to && !/\s/.test(text.text[from - 1] ?? ' ') ? ' ' : '') + inline(fresh))
  // What was empty becomes lines of its own.
  const cut = text.text.slice(0, from).replace(/[ \t]+$/, '').length
  const wholeLine = cut === text.lineStart(cut) && !text.text.slice(to, text.nextLine(to + 1)).trim()
  if (wholeLine) return text.splice(cut, Math.max(to, text.nextLine(to)), block(fresh, indent))
  if (from < to) text.splice(cut, to, '')
  text.addLines(cut, block(fresh, indent))
}

function withValue(outer: unknown, [key, ...rest]: Path, value: unknown): unknown {
  if (key === undefined) return value
  const inner = withValue((outer as Record<string, unknown> | null)?.[key], rest, value)
  if (typeof key === 'number')
    return ((outer ?? []) as unknown[]).toSpliced(key, 1, ...(inner === undefined ? [] : [inner]))
  const { [key]: _, ...others } = (outer ?? {}) as Record<string, unknown>
  return inner === undefined ? others : { ...others, [key]: inner }
}

/** An empty block collection reads as null. */
const plain = (value: unknown): unknown =>
  JSON.parse(JSON.stringify(value ?? null), (_key, each) =>
    each && typeof each === 'object' && Object.keys(each).length === 0 ? null : each,
  )

/** Sets the value at `path`, or with `undefined` removes it. An index past the end of a list appends. */
export function editYaml(source: string, path: Path, value: unknown): string {
  const document = parse(source)
  const text = new Text(source)
  change(text, document.contents, path, value, false, '')
  const after = parseDocument(text.text, OPTIONS)
  if (
    after.errors.length === 0 &&
    isDeepStrictEqual(plain(after.toJS()), plain(withValue(document.toJS(), path, value)))
  )
    return text.text
  throw new Error(
    'it is written in a way that cannot be changed safely here, such as with an alias; make the change by hand',
  )
}
