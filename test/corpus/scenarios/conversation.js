// Packages that shape the conversation: its prompts, its history and its model.
import assert from 'node:assert/strict'
import { execFileSync } from 'node:child_process'
import { GATEWAY_KEY } from '../services.js'

const sent = (request, pattern) => request.userTexts.find(text => pattern.test(text)) ?? assert.fail(`no ${pattern}`)

const effortOf = ({ body }) => body.reasoning_effort ?? body.output_config?.effort

export const promptTemplate = {
  name: 'pi-prompt-template-model',
  feature: 'Sends a prompt template at the thinking level that the template names',
  setup: () => ({
    files: { '$AGENT/prompts/tpl.md': '---\ndescription: Greet\nthinking: low\n---\nGreet $@ warmly.\n' },
  }),
  async run(host) {
    const { requests } = await host.commandTurn('/tpl world')
    assert.equal(effortOf(requests[0]), 'low')
    const after = await host.prompt('And again.')
    assert.notEqual(effortOf(after.requests[0]), 'low')
    return sent(requests[0], /Greet world warmly\./)
  },
  async afterRestart(host) {
    assert.notEqual(effortOf((await host.prompt('Once more.')).requests[0]), 'low')
    const { requests } = await host.commandTurn('/tpl moon')
    assert.equal(effortOf(requests[0]), 'low')
    return [/Greet world/, /Greet moon/].map(pattern => sent(requests[0], pattern))
  },
}

export const simplify = {
  name: 'pi-simplify',
  feature: '`/simplify` sends a review prompt for the files that git reports as changed',
  async run(host) {
    const { cwd, env } = host.files
    const git = (...args) => execFileSync('git', args, { cwd, env, stdio: 'pipe' })
    host.files.write('wing.txt', 'short\n')
    git('init')
    git('add', 'wing.txt')
    git('-c', 'user.name=test', '-c', 'user.email=test@example.com', 'commit', '-m', 'Start')
    host.files.write('wing.txt', 'long\n')
    const { requests } = await host.commandTurn('/simplify wing.txt')
    return sent(requests[0], /wing\.txt/)
  },
  async afterRestart(host) {
    host.files.write('wing.txt', 'long\nand wide\n')
    const { requests } = await host.commandTurn('/simplify wing.txt')
    const prompts = requests[0].userTexts.filter(text => text.includes('wing.txt'))
    assert.ok(prompts.length >= 2)
    return prompts.at(-1)
  },
}

export const mermaid = {
  name: 'pi-mermaid',
  feature: 'Adds a message for each Mermaid block in a prompt',
  async run(host) {
    const block = edge => `\`\`\`mermaid\ngraph TD\n  ${edge}\n\`\`\``
    const { requests } = await host.prompt(`${block('Egg --> Chick')}\n${block('Chick --> Heron')}`)
    const added = requests[0].userTexts.filter(text => text.includes('mermaid-hash'))
    assert.equal(added.length, 2)
    return added
  },
}

export const aliases = {
  name: 'pi-aliases',
  feature: '`/clear` starts a session with no history',
  async run(host) {
    await host.prompt('Remember the bittern.')
    await host.commandToNewSession('/clear')
    const { requests } = await host.prompt('What now?')
    assert.doesNotMatch(requests[0].text, /bittern/)
    return sent(requests[0], /What now\?/)
  },
}

export const agentuity = {
  name: '@agentuity/pi',
  limit: 'Its models need an Agentuity key and a fixed public address',
}

export const litellm = {
  name: 'pi-provider-litellm',
  feature: "Lists a LiteLLM proxy's skills, and answers a turn on a model that it discovered there",
  setup: ({ url }) => ({ env: { LITELLM_BASE_URL: url, LITELLM_API_KEY: GATEWAY_KEY } }),
  async run(host) {
    const { result } = await host.tool('litellm_skill_list', {})
    assert.match(result, /tide-tables/)
    await host.selectModel('litellm', 'gateway-chat')
    const { text } = await host.prompt('Who is there?')
    assert.equal(text, `gateway-chat answers Bearer ${GATEWAY_KEY}`)
    return [result, text]
  },
}
