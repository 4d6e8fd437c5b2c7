// Tools and messages for the transcript.
import { existsSync, writeFileSync } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import { Text } from '@earendil-works/pi-tui'

export default function (pi) {
  const text = value => ({ content: [{ type: 'text', text: value }], details: {} })
  const tool = (name, more) =>
    pi.registerTool({
      name,
      label: name,
      description: name,
      parameters: { type: 'object', properties: {} },
      execute: async () => text(`${name} ran`),
      ...more,
    })

  tool('slow', {
    async execute(_id, _args, _signal, onUpdate) {
      onUpdate(text('halfway there'))
      while (!existsSync('finish')) await setTimeout(20)
      return text('all done')
    },
  })
  const broken = {
    render() {
      throw new Error('cannot draw')
    },
  }
  tool('faulty', { renderCall: () => broken })
  tool('restyled')
  pi.registerToolRenderer((name, next) =>
    name === 'restyled' ? { renderCall: () => new Text('drawn by a resolver', 0, 0) } : next(),
  )

  pi.registerMarkdownTransformer(markdown => markdown.replace('draft', 'final'), { messageTypes: ['custom'] })
  pi.registerCommand('memo', {
    description: 'memo',
    handler: async () => {
      pi.sendMessage({ customType: 'memo', content: 'For the model only', display: false })
      pi.sendMessage({ customType: 'memo', content: 'A **draft** memo', display: true })
    },
  })
  tool('reporter', {
    async execute() {
      pi.sendMessage({ customType: 'memo', content: 'Sent during a turn', display: true })
      return text('reported')
    },
  })
  pi.registerCommand('wake', {
    description: 'wake',
    handler: async () =>
      pi.sendMessage({ customType: 'memo', content: 'Wake up', display: true }, { triggerTurn: true }),
  })
  pi.registerMessageRenderer('garbled', () => broken)
  pi.registerCommand('garble', {
    description: 'garble',
    handler: async () => pi.sendMessage({ customType: 'garbled', content: 'Still readable', display: true }),
  })
  pi.registerCommand('leave', {
    description: 'leave',
    handler: async (_, ctx) => {
      writeFileSync('pid', String(process.pid))
      ctx.shutdown()
    },
  })
  pi.registerCommand('unfold', {
    description: 'unfold',
    handler: async (_, { ui }) => ui.setToolsExpanded(!ui.getToolsExpanded()),
  })
}
