// Real Pi and real DSH behind one interface, so that a scenario is written once. Both have a user who can answer.
import assert from 'node:assert/strict'
import { call, createWorld, textOf, until } from '../rig/index.js'

const OFFLINE = {
  NODE_OPTIONS: `--import=${new URL('../rig/loopback-only.js', import.meta.url)}`,
  npm_config_offline: 'true',
  PIP_NO_INDEX: '1',
  // The rig sets this for Pi, and providers then skip the discovery that their scenarios test.
  PI_OFFLINE: undefined,
}

class Host {
  /** Every dialog so far, as its text. */
  asked = []
  /** Given a dialog's option labels, returns the one to choose. */
  choose = () => undefined
  /** The keys to press in the next component that a package draws. Only DSH's page draws them. */
  keys = []

  /** Runs one prompt with the model giving `replies`. Resolves to `{ text, requests }`. */
  prompt(text, replies = []) {
    return this.turn(() => this.send(text), replies)
  }

  /** Runs a slash command that starts a turn. */
  commandTurn(line, replies = []) {
    return this.turn(() => this.command(line), replies)
  }

  /** Has the model call one tool. Resolves to `{ result, requests }`; `replies` answer requests made by the tool. */
  async tool(name, args, replies = []) {
    const { requests } = await this.prompt(`Use ${name}.`, [call(name, args), ...replies, 'Done.'])
    const result = requests.at(-1).messages.findLast(message => message.role === 'tool')
    return { result: textOf(result).replaceAll(this.files.root, '$ROOT'), requests }
  }

  answer(text, labels) {
    this.asked.push(text)
    return this.choose(labels)
  }

  close() {
    return this.world.close()
  }
}

class Pi extends Host {
  name = 'Pi'

  async start(args = []) {
    const onDialog = ({ method, title, message = '', options = [] }) => {
      const value = this.answer(`${title}\n${message}`, method === 'confirm' ? ['Yes', 'No'] : options)
      return value === undefined ? { cancelled: true } : { value, confirmed: value === 'Yes' }
    }
    this.rpc = await this.world.piRpc({ args, onDialog, env: OFFLINE })
    this.files = this.rpc.oracle
    await this.#ask({ type: 'get_state' })
  }

  async restart() {
    await this.stop()
    await this.start(['--continue'])
  }

  async #ask(command) {
    const { success, data, error } = await this.rpc.send(command)
    if (!success) throw new Error(`pi refused ${command.type}: ${error}`)
    return data
  }

  send(message) {
    return this.#ask({ type: 'prompt', message })
  }

  command(line) {
    return this.send(line)
  }

  async turn(action, replies) {
    const { model } = this.files
    const [firstEvent, firstRequest] = [this.rpc.events.length, model.requests.length]
    model.script(replies)
    await action()
    await this.rpc.waitFor(event => event.type === 'agent_settled', firstEvent)
    const { text } = await this.#ask({ type: 'get_last_assistant_text' })
    return { text, requests: model.requests.slice(firstRequest) }
  }

  /** Runs a command that opens a new session, and goes on in that session. */
  commandToNewSession(line) {
    return this.command(line)
  }

  async selectModel(provider, modelId) {
    const listed = async () => (await this.#ask({ type: 'get_available_models' })).models
    await until(async () => (await listed()).some(model => model.provider === provider), `${provider} models`)
    await this.#ask({ type: 'set_model', provider, modelId })
  }

  async commandsAndSkills() {
    const { commands } = await this.#ask({ type: 'get_commands' })
    const skills = commands.filter(({ source }) => source === 'skill')
    return {
      commands: commands.filter(command => !skills.includes(command)),
      skills: skills.map(({ name }) => ({ name: name.replace('skill:', '') })),
    }
  }

  problems() {
    return this.rpc.events.filter(event => event.type === 'extension_error').map(event => event.error)
  }

  stop() {
    return this.rpc.stop()
  }
}

class Dsh extends Host {
  name = 'DSH'

  async start() {
    const onQuestion = ({ question, detail = '', options = [] }) =>
      this.answer(
        `${question}\n${detail}`,
        options.map(option => option.label),
      ) ?? null
    this.web = await this.world.web({ onQuestion, env: OFFLINE })
    this.files = this.world
    this.#open(await this.web.session())
  }

  async restart() {
    await this.web.restart()
    this.#open(this.session)
    await this.web.until(() => this.session.command('/pi'))
  }

  #open(session) {
    this.session = session
    // The watch loses its connection when DSH stops. A refusal has a code.
    this.#watchLikeThePage(session.id).catch(error => assert.ok(!error.code, error))
  }

  async #watchLikeThePage(sessionId) {
    const page = (method, request) => this.web.rpc(method, { sessionId, ...request }, '/pi2dsh')
    for (let cursor; ;) {
      const { epoch, revision, changes } = await page('watch', { cursor })
      cursor = { epoch, revision }
      if (!changes.screen?.focused || this.keys.length === 0) continue
      const { lines } = changes.screen.panels.at(-1)
      this.asked.push(lines.map(line => line.map(span => span.text).join('')).join('\n'))
      await page('input', { inputs: this.keys.splice(0).map(data => ({ type: 'keys', data })), wake: false })
    }
  }

  send(text) {
    return this.session.send(text)
  }

  async command(line) {
    const result = await this.session.command(line)
    if (result?.kind !== 'success') throw new Error(`${line} failed under DSH: ${result?.text ?? 'unknown command'}`)
  }

  async turn(action, replies) {
    this.world.model.script(replies)
    const turn = await this.session.turn(action)
    if (turn.reason.kind !== 'completed') throw new Error(`the turn failed under DSH: ${JSON.stringify(turn.reason)}`)
    return turn
  }

  async commandToNewSession(line) {
    const ids = async () => (await this.web.api.sessions()).map(item => item.sessionId)
    const before = await ids()
    await this.command(line)
    // The page follows a package to the session that it opened.
    const opened = (await ids()).find(id => !before.includes(id))
    if (opened) this.#open(this.web.attach(opened))
  }

  async selectModel(provider, model) {
    await this.web.until(async () => JSON.stringify(await this.session.models()).includes(model), `${provider} models`)
    await this.session.rpc('selectModel', { provider, model })
  }

  async commandsAndSkills() {
    const skills = await this.web.api.skills(this.session.id)
    return { commands: await this.session.commands(), skills: skills.map(({ name }) => ({ name })) }
  }

  problems() {
    return this.web.stderr.split('\n').filter(line => line.startsWith('pi2dsh'))
  }

  stop() {
    return this.web.stop()
  }
}

/** Starts `kind` ('pi' or 'dsh') in a world made from `options`, gives it to `use`, and ends it. */
export async function withHost(kind, options, use) {
  const host = kind === 'pi' ? new Pi() : new Dsh()
  host.world = await createWorld(null, { ...options, stock: true, install: kind === 'dsh' })
  try {
    await host.start()
    const result = await use(host)
    await host.stop()
    return result
  } finally {
    await host.close()
  }
}
