// Packages that run a second agent.
import assert from 'node:assert/strict'
import { call, until } from '../../rig/index.js'

const setup = () => ({ files: { 'count.txt': 'seven herons\n' } })

/** The child reads a file and reports what it read, so its answer proves that its tool ran. */
const child = [
  request => call('read', { [request.tool('read').parameters.required[0]]: 'count.txt' }),
  request => `The child counted ${/\w+ herons/.exec(request.toolResults.at(-1))}.`,
]

export const tintinwebSubagents = {
  name: '@tintinweb/pi-subagents',
  feature: 'Runs a child agent that uses a tool, and returns its answer',
  setup,
  async run(host) {
    const args = { prompt: 'Count.', description: 'Count', subagent_type: 'general-purpose', run_in_background: false }
    const { result } = await host.tool('Agent', args, child)
    assert.match(result, /1 tool use[^]*The child counted seven herons\./)
    return result.replaceAll(/\d+(\.\d+)?(s|ms)\b|[\da-f]{8}-[\da-f-]+/g, 'N')
  },
  async afterRestart(host) {
    host.files.write('count.txt', 'nine herons\n')
    const args = {
      prompt: 'Count again.',
      description: 'Count',
      subagent_type: 'general-purpose',
      run_in_background: false,
    }
    const { result, requests } = await host.tool('Agent', args, child)
    host.files.write('count.txt', 'seven herons\n')
    assert.match(requests[0].text + result, /counted seven herons[^]*counted nine herons/)
    return /The child.*/.exec(result)[0]
  },
}

export const subagents = {
  name: 'pi-subagents',
  feature: 'Delegates a task to a child agent in the foreground, and returns its answer',
  setup,
  async run(host) {
    const { result } = await host.tool('subagent', { agent: 'delegate', task: 'Count.', async: false }, child)
    assert.match(result, /The child counted seven herons\./)
    return result.replaceAll(/[\da-f]{8}-[\da-f-]+/g, 'ID')
  },
}

export const sideConversation = {
  name: 'pi-btw',
  feature: 'Answers a side question that the main conversation sees only after `/btw:inject`',
  async run(host) {
    const { model } = host.files
    await host.prompt('We are watching cranes.')
    const first = model.requests.length
    model.script(['Cranes dance in spring.'])
    await host.command('/btw when do they dance?')
    const side = await until(() => model.requests[first], 'the side request')
    assert.match(side.text, /We are watching cranes[^]*when do they dance\?/)
    const main = await host.prompt('Go on.')
    assert.doesNotMatch(main.requests[0].text, /they dance|Cranes dance/)
    const { requests } = await host.commandTurn(host.name === 'Pi' ? '/btw:inject' : '/btw-inject')
    const injected = requests[0].userTexts.find(text => text.includes('Cranes dance in spring.'))
    assert.ok(injected)
    return injected
  },
}
