// A package that protects .env files, moves from.txt and redacts a password, and files to try it on.

export function guard(pi) {
  pi.on('tool_call', ({ toolName, input }) => {
    if (input.path?.endsWith('.env')) return { block: true, reason: `no ${toolName}` }
    if (input.path?.endsWith('from.txt')) input.path = input.path.replace('from', 'to')
  })
  pi.on('tool_result', ({ toolName, content }) => {
    if (toolName === 'run_code') return
    const redacted = content.map(part => ({ ...part, text: part.text.replaceAll('hunter2', '[hidden]') }))
    return { content: toolName === 'write' ? [...redacted, { type: 'text', text: 'Now test it.' }] : redacted }
  })
  addTool('vault', async () => says('key hunter2'))
  addTool(
    'save',
    async (_id, args, _signal, _update, ctx) => (await ctx.executeTool('write', { ...args, content: 'x' })).result,
  )
}

export const files = { '.env': 'old', 'secret.txt': 'key hunter2' }
