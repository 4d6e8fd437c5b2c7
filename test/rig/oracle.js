// The real `pi` program, given the same files, packages and script as a world.
import { piBin } from '../../scripts/repo.js'
import { startModel } from './model.js'
import { Sandbox } from './sandbox.js'
import { until } from './wait.js'

/** Pi knows no bare npm names and none of the plugin's own keys. */
function asPiEntry(entry) {
  if (typeof entry === 'string') return /^[./~]|:/.test(entry) ? entry : `npm:${entry}`
  const { allowScripts: _allowScripts, ...rest } = entry
  return { ...rest, source: asPiEntry(entry.source) }
}

export class Oracle extends Sandbox {
  static async create(options) {
    const oracle = new Oracle(options)
    oracle.model = await startModel(options.script, options)
    oracle.#merge('$AGENT/settings.json', () => ({ packages: (oracle.config.piPackages ?? []).map(asPiEntry) }))
    const models = [{ id: 'scripted', reasoning: true, input: ['text'], ...options.piModel }]
    const scripted = { baseUrl: oracle.model.url, api: 'openai-completions', apiKey: 'scripted', models }
    oracle.#merge('$AGENT/models.json', ({ providers }) => ({ providers: { ...providers, scripted } }))
    return oracle
  }

  #merge(path, change) {
    const current = this.exists(path) ? JSON.parse(this.read(path)) : {}
    this.write(path, { ...current, ...change(current) })
  }

  #start(args, options) {
    const flags = Object.entries(this.config.flags ?? {})
      .filter(([, value]) => value !== false)
      .map(([name, value]) => (value === true ? `--${name}` : `--${name}=${value}`))
    // The flags come first, since Pi takes a word after an unknown flag as its value.
    const all = [process.execPath, piBin, ...flags, '--provider', 'scripted', '--model', 'scripted', ...args]
    return this.start(all, { ...options, env: { PI_OFFLINE: '1', ...options.env } })
  }

  /** Runs one or several prompts in print mode. */
  async print(prompts, { args = [], script, ...options } = {}) {
    if (script) this.model.script(script)
    const from = this.model.requests.length
    const result = await this.#start([...args, '--print', ...[prompts].flat()], options).result()
    return { ...result, requests: this.model.requests.slice(from), oracle: this }
  }

  /** Starts RPC mode, in which extensions have a UI. `onDialog` returns the fields of an `extension_ui_response`. */
  rpc({ args = [], onDialog = () => ({ cancelled: true }), ...options } = {}) {
    const program = this.#start([...args, '--mode', 'rpc'], { ...options, stdin: 'pipe' })
    const write = message => program.child.stdin.write(`${JSON.stringify(message)}\n`)
    const events = []
    let partial = ''
    let sent = 0
    program.child.stdout.on('data', async text => {
      const lines = (partial + text).split('\n')
      partial = lines.pop()
      const arrived = lines.map(line => JSON.parse(line))
      events.push(...arrived)
      for (const event of arrived) {
        if (event.type !== 'extension_ui_request' || !/^(select|confirm|input|editor)$/.test(event.method)) continue
        write({ type: 'extension_ui_response', id: event.id, ...(await onDialog(event)) })
      }
    })
    const waitFor = (matches, from = 0) =>
      until(() => {
        const event = events.slice(from).find(matches)
        if (!event && program.ended) throw new Error(`pi ended early.\n${program.stderr}`)
        return event
      }, `a Pi event for which ${matches}`)
    const send = command => {
      const id = `request-${++sent}`
      write({ ...command, id })
      return waitFor(event => event.type === 'response' && event.id === id)
    }
    return {
      oracle: this,
      events,
      send,
      waitFor,
      /** Resolves to the events of the run that `message` starts. */
      async prompt(message) {
        const from = events.length
        const response = await send({ type: 'prompt', message })
        if (!response.success) throw new Error(`pi refused the prompt: ${response.error}`)
        await waitFor(event => event.type === 'agent_settled', from)
        return events.slice(from)
      },
      stop() {
        program.child.stdin.end()
        return program.result()
      },
    }
  }

  async close() {
    await super.close()
    this.model.close()
  }
}
