// The web API of DSH 0.1.0: dotted method names, and one socket with every session's events.

const DISMISSED = { ok: false, error: { code: 'cancelled', message: 'dismissed by the test', details: {} } }

export class EventsMux {
  #web

  constructor(web) {
    this.#web = web
  }

  async connect() {
    const web = this.#web
    await web.until(() => web.rpc('host.describe').catch(() => undefined), 'the API of dsh web')
    this.socket = new WebSocket(`${web.url.replace('http', 'ws')}/api/events.mux`)
    this.socket.addEventListener('message', ({ data }) => this.#receive(JSON.parse(data)))
    await web.until(() => this.socket.readyState === WebSocket.OPEN, 'the event socket')
  }

  async #receive({ rpcId, payload: frame }) {
    const web = this.#web
    web.frames.push(frame)
    const result = await this.#resultFor(frame)
    if (result && !web.program.ended) await web.post('/api/respond', { type: 'client-response', rpcId, result })
  }

  async #resultFor(frame) {
    const { type, sessionId, approvalId } = frame
    if (type === 'approval/requested') {
      const outcome = await this.#web.approve(frame)
      return outcome && { ok: true, value: { sessionId, approvalId, outcome } }
    }
    if (type !== 'question/requested') return undefined
    const answers = await this.#web.answer(sessionId, frame.questions)
    return answers === null ? DISMISSED : answers && { ok: true, value: { sessionId, answer: { answers } } }
  }

  get openQuestions() {
    const count = type => this.#web.frames.filter(frame => frame.type === type).length
    return count('question/requested') - count('question/resolved')
  }

  async follow() {}

  session(method, payload) {
    return this.#web.rpc(`session.${method}`, payload)
  }

  async sessions() {
    return (await this.session('list', {})).items
  }

  async history(sessionId) {
    return (await this.session('history', { sessionId, maxMessages: 1000 })).events.map(({ event }) => event)
  }

  async children(parentSessionId) {
    return (await this.#web.rpc('subagent.list', { parentSessionId })).entries
  }

  async runningChildren(parent) {
    return (await this.children(parent)).flatMap(({ id, activity }) => (activity === 'running' ? id : []))
  }

  async childHistory(parentSessionId, childSessionId) {
    const address = { parentSessionId, childSessionId, mode: 'one-shot' }
    return (await this.#web.rpc('subagent.history', address)).events.map(({ event }) => event)
  }

  command(agentId, line) {
    return this.#web.rpc('commands/execute', { args: { agentId, line, images: [] } })
  }

  models(sessionId) {
    return this.session('models', { sessionId })
  }

  async skills(sessionId) {
    return (await this.#web.rpc('skill.list', { sessionId })).skills
  }

  selectPreset(sessionId, agentPreset) {
    return this.#web.rpc('agentPreset.select', { sessionId, agentPreset })
  }

  async createWorkspace(path) {
    return (await this.#web.rpc('workspace.create', { path })).workspace
  }

  updateSettings(ns, patch) {
    return this.#web.rpc('settings.update', { ns, patch })
  }

  setCredential(ref, value) {
    return this.#web.rpc('credentials.set', { ref, value })
  }

  async describeCredentials(refs) {
    return (await this.#web.rpc('credentials.describe', { refs })).credentials
  }
}
