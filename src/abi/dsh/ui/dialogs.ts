/** Shows Pi's dialogs as questions, and passes its notices on. */
import { stripVTControlCharacters } from 'node:util'
import type { Dialog } from '../../protocol/api.ts'
import { printAnswer } from './answer-output.ts'
import { ask, type Question } from './questions.ts'
import type { Context } from '@deepseek-ai/cordis'
import type { Sessions } from '../session/sessions.ts'
import { profileOf } from '../compat/profile.ts'

/** Markdown that shows `text` as it is. */
function fenced(text: string): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2)
  const fence = '`'.repeat(longest + 1)
  return `${fence}\n${text}\n${fence}`
}

const YES = 'Yes'
const KEEP = 'Keep this text'

function toQuestion(dialog: Dialog): Question {
  const [first, ...rest] = stripVTControlCharacters(dialog.title).trim().split('\n')
  const body = {
    select: '',
    confirm: 'message' in dialog && dialog.message,
    input: 'placeholder' in dialog && dialog.placeholder,
    editor: 'prefill' in dialog && dialog.prefill,
  }[dialog.kind]
  const plainDetail = stripVTControlCharacters([rest.join('\n'), body || ''].join('\n')).replace(/^\n+|\n+$/g, '')
  let labels: string[] = []
  if (dialog.kind === 'select') labels = [...new Set(dialog.options.map(labelOf))]
  if (dialog.kind === 'confirm') labels = [YES, 'No']
  if (dialog.kind === 'editor' && dialog.prefill) labels = [KEEP]
  return {
    question: first || 'A Pi package asks',
    // DSH's page takes no empty answer, so skipping stands for one.
    ...(dialog.kind === 'input' && { skipped: '' }),
    ...(plainDetail && { plainDetail, detail: fenced(plainDetail) }),
    ...(labels.length > 0 && { options: labels.map(label => ({ label })) }),
  }
}

const labelOf = (option: string): string => stripVTControlCharacters(String(option)).trim() || '(empty)'

function fromAnswer(dialog: Dialog, answer: string): string | undefined {
  const typed = answer.trim().toLowerCase()
  switch (dialog.kind) {
    case 'select':
      return (
        dialog.options.find(option => labelOf(option) === answer) ??
        dialog.options.find(option => labelOf(option).toLowerCase() === typed)
      )
    case 'confirm':
      return typed === 'yes' || typed === 'y' ? YES : undefined
    case 'editor':
      return answer === KEEP ? dialog.prefill : answer
    case 'input':
      return answer
  }
}

export function serveDialogs(ctx: Context, sessions: Sessions): void {
  const profile = profileOf(ctx)
  ctx.on('pi2dsh/process', running =>
    running.channel.serve({
      async dialog(id, dialog, signal) {
        const session = sessions.get(id) ?? sessions.on(running)
        const answer = await ask(ctx, session?.agent, toQuestion(dialog), signal)
        return answer === undefined ? undefined : fromAnswer(dialog, answer)
      },
      notify(id, notice) {
        const text = stripVTControlCharacters(notice.text)
        if (profile === 'headless' && notice.fromCommand && notice.level === 'info') printAnswer(ctx, text, '\n')
        else if (profile !== 'web') process.stderr.write(`${notice.package ?? 'pi2dsh'}: ${text}\n`)
        ctx.emit('pi2dsh/notice', notice, id)
      },
    }),
  )
}
