// Commands that exercise everything around the composer.
import { readFileSync, writeFileSync } from 'node:fs'
import { Text, hyperlink } from '@earendil-works/pi-tui'

export default function (pi) {
  const command = (name, handler, more = {}) => pi.registerCommand(name, { description: name, handler, ...more })

  command('facts', (_, { ui, mode, hasUI }) => {
    const themes = ui.getAllThemes().map(theme => theme.name)
    const facts = [mode, hasUI, ui.theme.appearance, themes.includes('dark'), ui.getTheme('light').name]
    ui.setStatus('facts', `facts: ${facts.join(' ')} ${ui.setTheme('absent').success}`)
  })
  command('say', (args, ctx) => ctx.ui.notify(`A ${ctx.ui.theme.bold('notice')} of level ${args}`, args))
  command('markup', (_, ctx) =>
    ctx.ui.setWidget('markup', [
      '<img src=x onerror="window.injected=1"><b>bold</b>',
      `${hyperlink('good link', 'https://example.com/')} ${hyperlink('bad link', 'javascript:window.injected=1')}`,
      '漢字🙂❤️é|',
      'abcdefghi|',
    ]),
  )
  command('ruler', (_, ctx) =>
    ctx.ui.setWidget('ruler', () => ({ render: width => [`${`${width} columns `.padEnd(width - 1, '.')}|`] })),
  )
  command('chrome', (_, { ui }) => {
    ui.setHeader(() => new Text('A custom header', 0, 0))
    ui.setTitle('A custom title')
    ui.setWorkingMessage('Pondering')
    ui.setWorkingIndicator({ frames: ['*'] })
  })
  command('quiet', (_, ctx) => ctx.ui.setWorkingVisible(false))
  command('broken', (_, ctx) =>
    ctx.ui.setWidget('broken', () => ({
      render() {
        throw new Error('cannot draw')
      },
    })),
  )
  command('restless', (args, ctx) => {
    let frames = 0
    const restless = tui => ({ render: () => (tui.requestRender(), [`frame ${++frames}`]) })
    ctx.ui.setWidget('restless', args === 'off' ? undefined : restless)
  })

  command('prefill', (_, { ui }) => {
    ui.setEditorText(`was "${ui.getEditorText()}"`)
    ui.pasteToEditor(', then pasted')
  })
  pi.registerShortcut('ctrl+alt+u', { handler: ({ ui }) => ui.setEditorText(ui.getEditorText().toUpperCase()) })
  pi.registerShortcut('ctrl+alt+p', { handler: ({ ui }) => ui.pasteToEditor('[pasted]') })
  pi.registerShortcut('ctrl+a', { handler: ({ ui }) => ui.setEditorText('the page lost Ctrl+A') })
  command('deploy', (args, ctx) => ctx.ui.setStatus('deploy', `deployed to ${args}`), {
    getArgumentCompletions: prefix =>
      ['staging', 'stable', 'production']
        .filter(name => name.startsWith(prefix))
        .map(value => ({ value, label: value })),
  })
  pi.on('session_start', (_, ctx) =>
    ctx.ui.addAutocompleteProvider(next => ({
      applyCompletion: (...args) => next.applyCompletion(...args),
      getSuggestions: async (lines, row, column, options) =>
        lines[row].slice(0, column).endsWith('#4')
          ? { prefix: '#4', items: [{ value: '#42', label: '#42', description: 'The answer' }] }
          : next.getSuggestions(lines, row, column, options),
    })),
  )
  command('move', (how, ctx) => {
    const options = { withSession: async next => next.ui.setStatus('move', `arrived by ${how}`) }
    if (how === 'new') return ctx.newSession(options)
    if (how === 'back') return ctx.switchSession(readFileSync('origin', 'utf8'), options)
    writeFileSync('origin', ctx.sessionManager.getSessionFile())
    return ctx.fork(ctx.sessionManager.getBranch().findLast(entry => entry.message?.role === 'user').id, options)
  })
}
