/**
 * Puts DSH's system prompt in the place of Pi's, and takes it out again on the way back.
 *
 * DSH's prompt can change in the middle of a run, so what a package returns is split around it rather than sent as is.
 */
import { isDeepStrictEqual } from 'node:util'
import { type Members, reach } from '../../../vendor/members.ts'
import type { Pi } from '../../../vendor/types.ts'
import type { PromptParts } from '../../protocol/loop.ts'

type Options = Members['AgentSession']['_baseSystemPromptOptions']

const REMEMBERED = 16

/** Pi leaves snippets and guidelines out when it is given a custom prompt. */
function guidance(options: Options): string {
  const tools = options.selectedTools.filter(name => !options.hiddenTools.includes(name))
  const snippets = tools.flatMap(name => (options.toolSnippets[name] ? [`${name}: ${options.toolSnippets[name]}`] : []))
  const rules = new Set([...tools.flatMap(name => options.toolGuidelines[name] ?? []), ...options.promptGuidelines])
  const section = (tag: string, lines: string[]): string =>
    lines.length > 0 ? `\n\n<${tag}>\n${lines.map(line => `- ${line}`).join('\n')}\n</${tag}>` : ''
  return section('tools', snippets) + section('rules', [...rules])
}

export class HostPrompt {
  private readonly session: Pi.AgentSession
  private host = ''
  /** What packages have been shown as the base prompt. A run keeps the one that it began with. */
  private shown: string[] = []

  constructor(session: Pi.AgentSession) {
    this.session = session
    const inner = reach('AgentSession', session)
    const rebuild = inner._rebuildSystemPrompt.bind(session)
    inner._rebuildSystemPrompt = toolNames => {
      rebuild(toolNames)
      this.apply()
    }
  }

  set(host: string): void {
    this.host = host
    this.apply()
  }

  split(prompt: string): PromptParts {
    const inner = reach('AgentSession', this.session)
    const base = inner._baseSystemPromptOptions
    const run = inner._runSystemPromptOptions ?? base
    const snapshot = this.shown.filter(text => prompt.includes(text)).sort((a, b) => b.length - a.length)[0]
    const start = snapshot ? prompt.indexOf(snapshot) : 0
    // DSH tells the model about these itself.
    let rest = prompt
      .slice(start + (snapshot?.length ?? 0))
      .replace(/\n\n<model>\n.*\n<\/model>\n\n<cwd>\n.*\n<\/cwd>/, '')
    if (base.skills.length > 0 && isDeepStrictEqual(run.skills, base.skills)) {
      rest = rest.replace(/\n\n<skills>\n.*?\n<\/skills>/s, '')
    }
    if (base.contextFiles.length > 0 && isDeepStrictEqual(run.contextFiles, base.contextFiles)) {
      rest = rest.replace(/\n\n<project_context>\n.*\n<\/project_context>/s, '')
    }
    return snapshot ? [prompt.slice(0, start), guidance(run) + rest] : [rest]
  }

  private apply(): void {
    const inner = reach('AgentSession', this.session)
    // An empty custom prompt would bring back Pi's own.
    const text = this.host + guidance(inner._baseSystemPromptOptions) || '\n'
    inner._baseSystemPromptOptions.customPrompt = text
    const others = this.shown.filter(shown => shown !== text)
    this.shown = [text, ...(this.session.isStreaming ? others : others.slice(0, REMEMBERED))]
  }
}
