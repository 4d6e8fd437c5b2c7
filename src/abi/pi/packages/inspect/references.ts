/** The other files and modules that one source file refers to. */
import { forEachChild, isCall, isFunction, isMember, keyOf, lineOf, stringOf, type Node } from './syntax.ts'

export interface Reference {
  /** Absent when it is computed at run time. */
  specifier?: string
  line: number
  /** A `static` reference is followed whenever its file loads; the others only if the code gets there. */
  kind: 'static' | 'dynamic' | 'worker' | 'asset'
  /** Resolved as by `require`, not as by `import`. */
  required?: boolean
  /** The exports that it asks for by name. */
  names?: string[]
}

/** Code under these nodes may never run, or may have its failure handled. */
const UNCERTAIN =
  /^(?:If|Try|Switch|For|ForIn|ForOf|While)Statement$|^(?:Conditional|Logical)Expression$|^Class\w*Property$/

export function findReferences(program: Node, typescript: boolean): Reference[] {
  const references: Reference[] = []
  const imports: Node[] = []
  const valueNames = new Set<string>()

  const visit = (node: Node, certain: boolean, inWorker: boolean): void => {
    const add = (kind: Reference['kind'], target: Node | undefined, required?: boolean) =>
      references.push({ specifier: stringOf(target), line: lineOf(node), kind, required })
    if (node.type === 'ImportDeclaration' || node.moduleReference?.type === 'TSExternalModuleReference') {
      imports.push(node)
      return
    }
    let worker = false
    if (node.type === 'Identifier' || node.type === 'JSXIdentifier') valueNames.add(node.name)
    else if (node.type.startsWith('Export') && node.source) {
      const names: Node[] = node.specifiers ?? []
      if (names.length === 0 || names.some(name => name.exportKind !== 'type')) add('static', node.source)
      return
    } else if (node.type === 'ImportExpression') add('dynamic', node.source)
    else if (isCall(node) && /^_*require\d*$/.test(node.callee.name ?? '') && node.arguments.length === 1) {
      const isStatic = certain && node.callee.name === 'require' && stringOf(node.arguments[0]) !== undefined
      add(isStatic ? 'static' : 'dynamic', node.arguments[0], true)
    } else if (node.type === 'NewExpression' && (node.callee.name ?? keyOf(node.callee)) === 'Worker') {
      add('worker', besideThisFile(node.arguments[0]))
      worker = true
    } else if (!inWorker && besideThisFile(node)) add('asset', besideThisFile(node))

    const uncertain = isFunction(node) || UNCERTAIN.test(node.type)
    forEachChild(node, child => visit(child, certain && !uncertain, inWorker || worker))
  }
  visit(program, true, false)

  for (const node of imports) {
    const bindings: Node[] = node.specifiers ?? [{ local: node.id }]
    // TypeScript drops an import whose names are used only as types, with or without the `type` keyword.
    const kept = bindings.filter(each => !typescript || (each.importKind !== 'type' && valueNames.has(each.local.name)))
    if (bindings.length > 0 && kept.length === 0) continue
    references.push({
      specifier: stringOf(node.source ?? node.moduleReference.expression),
      line: lineOf(node),
      kind: 'static',
      required: !node.source,
      names: kept.flatMap(each => each.imported?.name ?? []),
    })
  }
  return references.sort((a, b) => a.line - b.line)
}

/** The path in `new URL(path, import.meta.url)`. */
function besideThisFile(node: Node | undefined): Node | undefined {
  if (node?.type !== 'NewExpression' || node.callee.name !== 'URL') return undefined
  const [path, base] = node.arguments
  return base && isMember(base) && base.object.type === 'MetaProperty' ? path : undefined
}
