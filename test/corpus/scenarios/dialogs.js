// Packages that ask the user.
import assert from 'node:assert/strict'

const [DOWN, ENTER] = ['\x1b[B', '\r']

export const askUser = {
  name: '@juicesharp/rpiv-ask-user-question',
  feature: "Asks the user a question and gives the model the user's choice",
  async run(host) {
    host.choose = labels => labels.find(label => label.includes('Egret'))
    host.keys = [DOWN, ENTER]
    const options = ['Heron', 'Egret'].map(label => ({ label, description: 'A wading bird' }))
    const questions = [{ question: 'Which bird?', header: 'Bird', options }]
    const { result } = await host.tool('ask_user_question', { questions })
    assert.match(host.asked.at(-1), /Which bird\?/)
    assert.match(result, /Egret/)
    return result
  },
  async afterRestart(host) {
    host.choose = labels => labels.find(label => label.includes('Dawn'))
    host.keys = [ENTER]
    const options = ['Dawn', 'Dusk'].map(label => ({ label, description: 'A time' }))
    const { result, requests } = await host.tool('ask_user_question', {
      questions: [{ question: 'When?', header: 'Time', options }],
    })
    assert.match([...requests[0].toolResults, result].join(), /Egret[^]*Dawn/)
    return result
  },
}

export const permissions = {
  name: '@gotgenes/pi-permission-system',
  feature: "Denies one command of the host's `bash`, and runs another once the user allows it",
  setup: () => ({
    files: {
      'nest/egg.txt': 'egg',
      '$AGENT/extensions/pi-permission-system/config.json': {
        permission: { '*': 'allow', bash: { '*': 'allow', 'rm -rf *': 'deny', 'touch *': 'ask' } },
      },
    },
  }),
  async run(host) {
    const denied = await host.tool('bash', { command: 'rm -rf nest', description: 'Remove the nest' })
    assert.ok(host.files.exists('nest/egg.txt'))
    host.choose = labels => labels.find(label => label === 'Yes')
    host.keys = ['y', 'y']
    await host.tool('bash', { command: 'touch allowed.txt', description: 'Make a file' })
    assert.match(host.asked.at(-1), /touch allowed\.txt/)
    assert.ok(host.files.exists('allowed.txt'))
    return denied.result.replace(/^Error: /, '')
  },
  async afterRestart(host) {
    const [asked, args] = [host.asked.length, { command: 'touch refused.txt', description: 'Make a file' }]
    host.choose = labels => labels.find(label => label === 'No')
    host.keys = ['n', 'n']
    const { result } = await host.tool('bash', args)
    assert.deepEqual([host.asked.length > asked, host.files.exists('refused.txt')], [true, false])
    return result.replace(/^Error: /, '')
  },
}
