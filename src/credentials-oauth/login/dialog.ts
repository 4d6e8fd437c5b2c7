/** Shows the steps of one login: as DSH's questions, or on the terminal in headless. */
import { stripVTControlCharacters } from 'node:util'
import type { Context } from '@deepseek-ai/cordis'
import type { Agent } from '@deepseek-ai/dsh-agent'
import { profileOf } from '../../abi/dsh/compat/profile.ts'
import { ask, type Question } from '../../abi/dsh/ui/questions.ts'
import type { LoginPrompt, LoginStep } from '../../abi/protocol/logins.ts'

/** One thing that the user needs in order to go on, in both forms. */
interface Note {
  markdown: string
  plain: string
}

const CANCEL = 'Cancel the login'
const BLANK = 'Leave it blank'

/** A flow sends a link and then its prompt. This keeps a question for the link alone from flashing up between them. */
const SETTLE_MS = 100

const clean = (text: unknown): string => stripVTControlCharacters(String(text)).trim()

/** A flow's words stay words. Character references, because DSH's Markdown reads `\(` and `\[` as the start of TeX. */
const escaped = (text: string): string =>
  text.replace(/[\\`*_[\]<>&$~|#]/g, mark => `&#${mark.charCodeAt(0)};`).replace(/\s+/g, ' ')

const words = (text: string): Note => ({ markdown: escaped(clean(text)), plain: clean(text) })

function link(address: string, label = 'Open the sign-in page'): Note {
  const url = URL.parse(address)
  if (!url || !/^https?:$/.test(url.protocol)) return words(address)
  const target = url.href.replace(/[\\()]/g, mark => `%${mark.charCodeAt(0).toString(16)}`)
  return {
    markdown: `**[${escaped(`${clean(label)} at ${url.host}`)}](${target})**`,
    plain: `${clean(label)}:\n${url.href}`,
  }
}

function notesOf(step: LoginStep): Note[] {
  switch (step.type) {
    case 'auth_url': {
      // Pi's terminal opens the link itself. DSH may run on another machine than the user's browser.
      const instructions = step.instructions?.replace('A browser window should open.', '')
      return [link(step.url), ...(instructions ? [words(instructions)] : [])]
    }
    case 'device_code': {
      const { markdown, plain } = words(step.userCode)
      const lead = 'Enter this code there:'
      return [link(step.verificationUri), { markdown: `${lead} **${markdown}**`, plain: `${lead} ${plain}` }]
    }
    case 'info':
      return [words(step.message), ...(step.links ?? []).map(({ url, label = 'Open the page' }) => link(url, label))]
    default:
      return []
  }
}

export class LoginDialog {
  /** Aborts when the user cancels, or when a question cannot be shown. */
  readonly signal: AbortSignal
  failure: unknown
  private readonly ctx: Context
  private readonly agent: Agent
  private readonly terminal: boolean
  private readonly cancelled = new AbortController()
  private readonly prompts = new Map<string, AbortController>()
  private notes: Note[] = []
  private waiting: AbortController | undefined
  private header = 'Sign in'

  constructor(ctx: Context, agent: Agent, signal: AbortSignal) {
    this.ctx = ctx
    this.agent = agent
    this.terminal = profileOf(ctx) === 'headless'
    this.signal = AbortSignal.any([signal, this.cancelled.signal])
  }

  /** Whether a missing answer means that the input has run out, rather than that the user declined. */
  get unattended(): boolean {
    return this.terminal && !process.stdin.isTTY
  }

  set title(text: string) {
    this.header = clean(text)
  }

  /** Withdraws every question. */
  cancel(): void {
    this.cancelled.abort()
  }

  ask(question: Question, signal = this.signal): Promise<string | undefined> {
    return ask(this.ctx, this.agent, { header: this.header, ...question }, signal)
  }

  /** Asks until the answer is one of `options`, and gives its id. With nobody to answer, that is the first. */
  async choose(
    question: Omit<Question, 'options'>,
    options: readonly { id: string; label: string; description?: string }[],
    signal = this.signal,
  ): Promise<string | undefined> {
    const shown = options.map(({ id, label, description }) => ({
      label: options.filter(other => other.label === label).length > 1 ? `${clean(label)} (${id})` : clean(label),
      ...(description && { description: clean(description) }),
    }))
    for (;;) {
      const typed = (await this.ask({ ...question, options: shown }, signal))?.trim().toLowerCase()
      if (typed === undefined && !this.unattended) return undefined
      if (!typed) return options[0]?.id
      const chosen = options.find(({ id }, at) => [id, shown[at]!.label].some(name => name.toLowerCase() === typed))
      if (chosen) return chosen.id
    }
  }

  show(step: LoginStep, answer: (promptId: string, text: string) => void): void {
    if (step.type === 'prompt') return this.watch(this.prompt(step.id, step.prompt, answer))
    if (step.type === 'withdraw') return this.prompts.get(step.id)?.abort()
    const notes = notesOf(step)
    if (this.terminal) {
      const lines = step.type === 'progress' ? [clean(step.message)] : notes.map(note => note.plain)
      process.stderr.write(`${lines.join('\n')}\n`)
    } else if (notes.length > 0) {
      this.notes.push(...notes)
      if (this.prompts.size === 0) this.watch(this.wait())
    }
  }

  private watch(work: Promise<void>): void {
    work.catch(error => {
      if (!this.signal.aborted) this.failure = error
      this.cancel()
    })
  }

  private get detail(): Pick<Question, 'detail'> {
    // A plain paragraph would touch the edge of DSH's card.
    return this.notes.length > 0 ? { detail: this.notes.map(note => `> ${note.markdown}`).join('\n>\n') } : {}
  }

  /** Keeps the link or code on the page while the flow waits for the browser and asks nothing. */
  private async wait(): Promise<void> {
    this.waiting?.abort()
    const signal = AbortSignal.any([this.signal, (this.waiting = new AbortController()).signal])
    await new Promise(done => setTimeout(done, SETTLE_MS))
    const question = { question: 'Approve the login in your browser', ...this.detail, options: [{ label: CANCEL }] }
    while (!signal.aborted) {
      const answer = await this.ask(question, signal)
      if (!signal.aborted && (answer === undefined || answer === CANCEL)) this.cancel()
    }
  }

  private async prompt(id: string, prompt: LoginPrompt, answer: (promptId: string, text: string) => void) {
    this.waiting?.abort()
    const withdrawn = new AbortController()
    const signal = AbortSignal.any([this.signal, withdrawn.signal])
    this.prompts.set(id, withdrawn)
    const text = await this.answerTo(prompt, signal).finally(() => this.prompts.delete(id))
    if (signal.aborted) return
    if (text !== undefined) return answer(id, text)
    if (!this.unattended) return this.cancel()
    // The browser's callback can still finish the login.
    if (prompt.type !== 'manual_code')
      throw new Error('it needs an answer; run it on a terminal, or pipe the answer in')
  }

  private async answerTo(prompt: LoginPrompt, signal: AbortSignal): Promise<string | undefined> {
    const question = { question: clean(prompt.message) || this.header, ...this.detail }
    if (prompt.type === 'select') return this.choose(question, prompt.options, signal)
    if (prompt.type === 'text') {
      const example = prompt.placeholder && `, for example ${clean(prompt.placeholder)}`
      if (example) question.question = question.question.replace(/[:.]$/, '') + example
      // DSH's page does not take an empty answer.
      const text = await this.ask(
        { ...question, ...(!this.terminal && { options: [{ label: BLANK }], skipped: '' }) },
        signal,
      )
      return text === BLANK || (text === undefined && this.unattended) ? '' : text?.trim()
    }
    for (;;) {
      const text = (await this.ask({ ...question, secret: prompt.type === 'secret' }, signal))?.trim()
      if (text !== '') return text
    }
  }
}
