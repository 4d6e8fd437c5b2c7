/** What the plugin adds to the answer of a headless run. */
import type { Context } from '@deepseek-ai/cordis'

/** Writes `text` and `ending` to stdout. Under `--json`, each line there has to be one of DSH's events. */
export function printAnswer(ctx: Context, text: string, ending = ''): void {
  const { json } = (ctx.get('headlessStartup') ?? {}) as { json?: boolean }
  if (!json) process.stdout.write(text + ending)
  else if (text) process.stdout.write(`${JSON.stringify({ type: 'text', text })}\n`)
}
