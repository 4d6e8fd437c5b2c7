// DSH's agent loop, queue and log in outline, around the real transitions.
import { IDLE, keysAt, transition } from '../../../src/abi/dsh/loop/state.ts'
import { PiModel } from './pi.js'

const PLACEHOLDER = 'placeholder'

export class DshModel {
  state = IDLE
  events = []
  /** The keys of the conversation, and `{ kind, error }` for each turn that has ended. */
  log = []
  turns = []
  calls = []
  nextTurn = []
  nextStep = []
  /** The session's process, and the one that follows the turn. They differ after a reload. */
  current
  #pi
  #world
  #awake = false
  #stopped = false
  #ending

  constructor(world) {
    this.#world = world
    world.scheduler.spawn(this.#drive())
  }

  get queue() {
    return [...this.nextStep, ...this.nextTurn].filter(key => key !== PLACEHOLDER)
  }

  dispatch(event) {
    this.events.push(event)
    const [state, ...effects] = transition(this.state, event)
    this.state = state
    for (const effect of effects) this.#carryOut(effect)
  }

  send(key, target) {
    this[this.#stopped ? 'nextTurn' : target].push(key)
    this.#awake = true
  }

  stop() {
    if (this.state.phase === 'idle') return
    this.#stopped = true
    this.#awake = false
    this.dispatch({ type: 'stopped' })
  }

  append(key) {
    this.dispatch({ type: 'recorded', key, isLogged: this.log.includes(key) })
    if (this.state.phase === 'idle') this.#logAll(keysAt(this.state, 'waiting'))
  }

  *reload() {
    const old = this.current
    if (!old?.alive || old.stopping) return
    old.stopping = true
    old.receive(() => old.dispatch({ type: 'close' }))
    yield () => !old.alive || (old.state.closed && (old.state.busy === 0 || old.state.waitsAt))
    old.send(() => (old.alive = false))
    yield* this.#connect()
  }

  *#connect() {
    yield () => !this.current?.alive || !this.current.stopping
    if (this.current?.alive) return this.current
    this.dispatch({ type: 'process-opened' })
    this.current = new PiModel(this, this.#world)
    this.current.open([...this.log])
    return this.current
  }

  *#catchPiUp(log, ending) {
    yield ending
    this.#tell(this.current, to => to.catchUp(log))
  }

  #unqueue(keys) {
    for (const name of ['nextTurn', 'nextStep']) this[name] = this[name].filter(key => !keys.includes(key))
  }

  #logAll(keys) {
    for (const key of keys) {
      this.log.push(key)
      this.dispatch({ type: 'logged', key })
    }
  }

  #carryOut(effect) {
    const { turn } = this.state
    const pi = this.#pi
    const actions = {
      'take-step': () => this.send(PLACEHOLDER, 'nextStep'),
      'take-turn': () => this.send(PLACEHOLDER, 'nextTurn'),
      'cancel-turn': () => this.stop(),
      unqueue: () => this.#unqueue(effect.keys),
      requeue: () => this.nextTurn.splice(effect.first ? 0 : Infinity, 0, ...effect.keys),
      'tell-refused': () => this.#tell(this.current, to => to.omit(effect.keys)),
      'catch-pi-up': () => this.#world.scheduler.spawn(this.#catchPiUp([...this.log], this.#ending)),
      'interrupt-pi': () => this.#tell(pi, to => to.tell({ type: 'interrupt', turn })),
      'end-pi': () => (this.#ending = pi && this.#call(pi, { type: 'end', turn, failure: effect.failure })),
    }
    actions[effect.type]()
  }

  #tell(pi, message) {
    pi?.receive(() => message(pi))
  }

  /** Returns a function that gives the reply, once there is one. A process that has ended is `absent`. */
  #call(pi, event, input) {
    let reply
    this.#tell(pi, to => to.call(event, value => (reply = value), input))
    return () => ((reply ? reply.error && pi.stopping : !pi.alive) ? { pi: 'absent' } : reply)
  }

  *#wait(until = () => true) {
    yield () => this.#stopped || until()
    if (this.#stopped) throw new Error('stopped', { cause: 'turn' })
    const { error } = until() ?? {}
    if (error) throw new Error(error, { cause: 'turn' })
    return until()
  }

  *#drive() {
    for (;;) {
      yield () => this.#awake && this.nextTurn.length + this.nextStep.length > 0
      this.#awake = this.#stopped = false
      this.dispatch({ type: 'turn-started', turn: this.turns.length + 1 })
      const end = {}
      try {
        end.kind = yield* this.#turn()
      } catch (error) {
        if (error.cause !== 'turn') throw error
        Object.assign(end, this.#stopped ? { kind: 'aborted' } : { kind: 'error', error: error.message })
      }
      this.turns.push(end)
      this.dispatch({ type: 'turn-ended', ...end })
      this.#logAll(keysAt(this.state, 'waiting'))
      this.#awake ||= end.kind === 'completed' || end.kind === 'max-tokens'
    }
  }

  *#advance(pi, claimed) {
    if (this.#ending) yield* this.#wait(this.#ending)
    this.#pi = pi
    this.#logAll(keysAt(this.state, 'waiting'))
    this.#unqueue([PLACEHOLDER])
    const { turn, behind, after } = this.state
    const input = { keys: claimed, required: after === 'request', log: behind && [...this.log] }
    yield* this.#wait()
    this.dispatch({ type: 'advanced', keys: claimed })
    const plan = yield* this.#wait(this.#call(pi, { type: 'advance', turn, concluded: false }, input))
    this.dispatch({ type: 'planned', turn, pi: plan.pi })
    if (plan.pi === 'settled') this.#logAll(keysAt(this.state, 'waiting'))
    return plan
  }

  *#turn() {
    let ends
    for (let step = 1; ; step++) {
      const taken = [...this.nextStep.splice(0), ...this.nextTurn.splice(0, step === 1 ? 1 : 0)]
      const claimed = taken.filter(key => key !== PLACEHOLDER)
      for (const key of claimed) this.dispatch({ type: 'claimed', key })
      const plan = yield* this.#advance(yield* this.#connect(), claimed)
      const messages = { absent: claimed, settled: [], requesting: plan.keys }[plan.pi]
      if (plan.keys) this.dispatch({ type: 'entered', keys: plan.keys })
      const saysContinue = plan.keys && this.state.after !== 'request'
      if (messages.length === 0 && !saysContinue && (ends || step === 1)) return ends ?? 'completed'
      yield* this.#wait()
      this.dispatch({ type: 'step-started' })
      try {
        const kind = yield* this.#step(step, messages)
        if (ends !== 'max-tokens') ends = kind
      } finally {
        this.dispatch({ type: 'step-ended' })
      }
      if (
        ends &&
        this.nextStep.length === 0 &&
        this.state.pi === 'requesting' &&
        this.#pi.alive &&
        !this.#pi.stopping
      ) {
        const { pi } = yield* this.#advance(this.#pi, [])
        if (pi !== 'settled') this.dispatch({ type: 'out-of-work' })
      }
      yield* this.#wait()
      if (ends && this.nextStep.length === 0) return ends
    }
  }

  *#step(step, messages) {
    const { turn } = this.state
    const { choose, newKey } = this.#world
    const [pi, key] = [this.#pi, `${turn}.${step}`]
    let followed = false
    let outcome
    for (let first = true; first || outcome === 'retry' || outcome === 'overflow'; first = false) {
      if (this.state.pi === 'requesting' && !this.state.contextReady) {
        followed = !(yield* this.#wait(this.#call(pi, { type: 'request', turn, key }))).pi
        this.dispatch({ type: 'context-ready' })
      }
      if (first && messages.length > 0) this.#logAll([...new Set([...keysAt(this.state, 'waiting'), ...messages])])
      this.dispatch({ type: 'request-sent', followed })
      if (this.state.pi === 'settled') return 'completed'
      yield* this.#wait()
      outcome = ['text', 'text', 'call', 'calls', 'cut', 'retry', 'overflow', 'failure'][choose(8)]
      if (outcome === 'overflow') this.dispatch({ type: 'compacted' })
      if (outcome === 'failure') throw new Error('the model failed', { cause: 'turn' })
    }
    const tickets = Array.from({ length: { call: 1, calls: 2 }[outcome] ?? 0 }, () => newKey('call'))
    if (followed) {
      this.#tell(pi, to => to.finish(turn, tickets))
      this.dispatch({ type: 'answered', calls: tickets.map(id => [id, id]), truncated: outcome === 'cut' })
    }
    this.log.push(key)
    this.calls.push(...tickets.map(ticket => `${key}/${ticket}`))
    for (const ticket of tickets) {
      yield
      const expected = this.state.calls.some(([, each]) => each === ticket)
      this.dispatch({ type: 'call-started', ticket })
      if (expected && !this.#stopped) this.#tell(pi, to => to.giveResult(turn, ticket))
      this.log.push(`${key}/${ticket}`)
    }
    yield* this.#wait()
    return outcome === 'cut' ? 'max-tokens' : tickets.length > 0 ? undefined : 'completed'
  }
}
