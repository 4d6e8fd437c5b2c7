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
}
