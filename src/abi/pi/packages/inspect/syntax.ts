/** Parses a source file, and walks the parts of it that exist at run time. */
import { parse, type File, type ParserPlugin } from '@babel/parser'

/** Babel's nodes, read loosely: one walk serves some two hundred node types. */
// oxlint-disable-next-line no-explicit-any
export type Node = { type: string; [field: string]: any }

const TYPE_FIELDS = new Set([
  'typeAnnotation',
  'typeArguments',
  'typeParameters',
  'superTypeArguments',
  'returnType',
  'implements',
])
const TYPE_NODES = new Set([
  'TSInterfaceDeclaration',
  'TSTypeAliasDeclaration',
  'TSDeclareFunction',
  'TSDeclareMethod',
  'TSIndexSignature',
])

export function isTypeScript(file: string): boolean {
  return /\.[cm]?tsx?$/.test(file)
}

/** Throws a SyntaxError that has a `loc`. */
export function parseProgram(file: string, text: string): Node {
  const plugins: ParserPlugin[] = ['decorators-legacy']
  if (isTypeScript(file)) plugins.push('typescript')
  if (file.endsWith('x')) plugins.push('jsx')
  const parsed: File = parse(text, {
    plugins,
    sourceType: 'unambiguous',
    allowAwaitOutsideFunction: true,
    allowReturnOutsideFunction: true,
    allowUndeclaredExports: true,
    attachComment: false,
    createImportExpressions: true,
  })
  return parsed.program
}

function isTypeOnly(node: Node): boolean {
  return TYPE_NODES.has(node.type) || node.declare || node.importKind === 'type' || node.exportKind === 'type'
}

/** Calls `visit` for each child that is code: neither a type, nor a name such as `b` in `a.b` or `{ b: 1 }`. */
export function forEachChild(node: Node, visit: (child: Node, field: string) => void): void {
  for (const field in node) {
    const value = node[field]
    if (!value || typeof value !== 'object' || TYPE_FIELDS.has(field)) continue
    if (((field === 'key' || field === 'property') && !node.computed) || field === 'exported') continue
    for (const child of Array.isArray(value) ? value : [value]) {
      if (typeof child?.type === 'string' && !isTypeOnly(child)) visit(child, field)
    }
  }
}

/** Looks through casts and `!`. */
export function unwrap(node: Node): Node {
  return /^TS(?:As|Satisfies|NonNull)Expression$|^TSTypeAssertion$/.test(node.type) ? unwrap(node.expression) : node
}

export function stringOf(node: Node | undefined): string | undefined {
  const plain = node && unwrap(node)
  if (plain?.type === 'StringLiteral') return plain.value
  return plain?.type === 'TemplateLiteral' && plain.expressions.length === 0 ? plain.quasis[0].value.cooked : undefined
}

/** The name of a member that is read, or of a property or method that is declared. */
export function keyOf(node: Node): string | undefined {
  const key = node.property ?? node.key
  return key && (node.computed ? stringOf(key) : (key.name ?? key.id?.name ?? stringOf(key)))
}

export const isMember = (node: Node): boolean =>
  node.type === 'MemberExpression' || node.type === 'OptionalMemberExpression'
export const isCall = (node: Node): boolean => node.type === 'CallExpression' || node.type === 'OptionalCallExpression'
export const isFunction = (node: Node): boolean => Array.isArray(node.params) && Boolean(node.body)
export const lineOf = (node: Node): number => node.loc.start.line
