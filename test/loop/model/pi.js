// An extension process in outline: Pi's loop, its queues and its session file, around the real transitions.
import { FREE, isLate, transition } from '../../../src/abi/pi/loop/state.ts'

export class PiModel {
  state = FREE
  alive = true
  /** Every event so far, for the test to send again when it is late. */
  events = []
  #dsh
  #steering = []
  #followUps = []
  #run
  #advance
  #replies = { end: [] }
  #gateOpen = false

  /** `file` is the side file: `{ key, state }` for each entry. */
  constructor(dsh, { scheduler, file, choose, newKey, handled }) {
    this.#dsh = dsh
    Object.assign(this, { scheduler, file, choose, newKey, handled })
    this.receive = scheduler.wire(() => this.alive)
    this.send = scheduler.wire(() => this.alive)
  }

  get knownKeys() {
    return this.file.filter(({ omitted }) => !omitted).map(({ key }) => key)
  }

  dispatch(event) {
    this.events.push(event)
    const [state, ...effects] = transition(this.state, event)
    this.state = state
    for (const effect of effects) this.#carryOut(effect)
  }

  /** Opens the session. What is missing from DSH's log, Pi offers again. */
  open(log) {
    this.file.splice(0, Infinity, ...this.file.filter(({ cutOff }) => !cutOff))
    const unlogged = this.file.filter(({ key, isInput, omitted }) => isInput && !omitted && !log.includes(key))
    this.catchUp(log)
    for (const { key } of unlogged) this.#dsh.append(key)
  }

  catchUp(log) {
    for (const key of log) if (!this.knownKeys.includes(key)) this.file.push({ key })
  }

  omit(keys) {
    for (const entry of this.file) if (keys.includes(entry.key)) entry.omitted = true
  }

  /** A call that has a reply. */
  call(event, reply, input) {
    if (this.state.closed || isLate(this.state, event)) return this.send(() => reply({ error: 'too late' }))
    const send = value => this.send(() => reply(value))
    if (event.type === 'advance') this.#advance = { ...input, send, joins: this.state.phase === 'free' }
    else if (event.type === 'end') this.#replies.end.push(send)
    else this.#replies.request = send
    this.dispatch(event)
  }

  tell(event) {
    if (!this.state.closed) this.dispatch(event)
  }

  finish(turn, calls) {
    this.tell({ type: 'finish', turn })
    const answer = this.#run?.answer
    if (turn === this.state.turn && answer && !answer.end) Object.assign(answer, { end: 'whole', calls })
  }

  giveResult(turn, ticket) {
    if (turn === this.state.turn && !this.#run?.abandoned) this.#run?.results.add(ticket)
  }

  /** What a package does. */
  sendMessage(mode) {
    const key = this.newKey('package')
    if (mode === 'note') this.#record(key)
    else if (this.#run) (mode === 'steer' ? this.#steering : this.#followUps).push(key)
    else this.#track(this.#loop(key))
  }

  abort({ byPackage = false } = {}) {
    if (!this.#run || this.#run.aborted) return
    Object.assign(this.#run, { aborted: true, byPackage })
    this.dispatch({ type: 'run-aborted' })
  }

  #reply(name, value) {
    this.#replies[name]?.(value)
    this.#replies[name] = undefined
  }

  #answerAdvance(value) {
    if (!this.#advance?.answered) this.#advance?.send(value)
    if (this.#advance) this.#advance.answered = true
  }

  #carryOut(effect) {
    const { turn } = this.state
    const run = this.#run
    const actions = {
      release: () => (this.#gateOpen = true),
      wake: () => this.send(() => this.#dsh.dispatch({ type: 'wake', turn })),
      cancel: () => this.send(() => this.#dsh.dispatch({ type: 'cancel', turn })),
      append: () => effect.messages.forEach(({ key }) => this.send(() => this.#dsh.append(key))),
      admit: () => this.scheduler.spawn(this.#admit(this.#advance, turn), () => this.alive),
      'plan-request': () => this.#answerAdvance({ pi: 'requesting', keys: effect.messages.map(({ key }) => key) }),
      'plan-settled': () => this.#answerAdvance({ pi: 'settled' }),
      'drop-advance': () => {
        if (this.#advance) this.#advance.over = true
        this.#answerAdvance({ error: 'too late' })
      },
      replan: () => this.#reply('request', {}),
      'no-request': () => this.#reply('request', { error: 'the run ended before its request' }),
      'fail-answer': () => run?.answer && (run.answer.end ??= 'failed'),
      'abandon-calls': () => run && (run.abandoned = true),
      'return-prompts': () => this.#giveBack(),
      'abort-run': () => {
        if (this.#advance) this.#advance.over = true
        this.#steering = []
        this.#followUps = []
        this.abort()
      },
      ended: () => this.#replies.end.splice(0).forEach(send => send({})),
    }
    actions[effect.type]()
  }

  #giveBack() {
    this.#steering = this.#steering.filter(key => !key.startsWith('prompt'))
  }

  #record(key) {
    this.file.push({ key, isInput: true })
    const message = { key, isPrompt: key.startsWith('prompt') }
    this.dispatch({ type: 'recorded', message, inRun: Boolean(this.#run) })
  }

  #track(steps) {
    this.dispatch({ type: 'work-started' })
    const tracked = function* () {
      yield* steps
      this.dispatch({ type: 'work-ended' })
    }
    this.scheduler.spawn(tracked.call(this), () => this.alive)
  }

  *#admit(advance, turn) {
    if (advance.log) this.catchUp(advance.log)
    const restarts = advance.required && advance.joins && !this.state.waitsAt && advance.keys.length === 0
    for (const key of restarts ? [this.newKey('notice')] : advance.keys) {
      if (advance.over) break
      const prompt = { key }
      this.#track(this.#prompt(prompt, advance))
      yield () => prompt.taken
    }
    this.dispatch({ type: 'admitted', turn })
  }

  *#prompt(prompt, advance) {
    const { key } = prompt
    yield // The `input` handlers run.
    prompt.taken = true
    if (key.startsWith('prompt') && this.choose(8) === 7) {
      this.handled.add(key)
      this.send(() => this.#dsh.dispatch({ type: 'handled', keys: [key] }))
    } else if (!this.#run) yield* this.#loop(key, advance.over).steps
    else if (!advance.over) this.#steering.push(key)
  }

  *#pause(at) {
    if (this.#run.aborted) return
    this.#gateOpen = false
    this.dispatch({ type: 'paused', at })
    yield () => this.#gateOpen
  }

  /** A run counts as started at once. */
  #loop(first, aborted = false) {
    this.#run = { aborted, results: new Set() }
    const steps = this.#steps(first)
    return Object.assign(steps, { steps })
  }

  *#steps(first) {
    const run = this.#run
    for (let inputs = [first]; ;) {
      for (const key of inputs) {
        yield
        this.#record(key)
      }
      yield* this.#pause('request')
      yield // The context handlers run.
      const answer = (run.answer = { calls: [] })
      Object.assign(run, { abandoned: false, results: new Set() })
      this.dispatch({ type: 'streaming' })
      const key = this.state.answerKey
      this.#reply('request', answer.end || run.aborted ? { error: 'the run ended before its request' } : {})
      yield () => answer.end || run.aborted
      // An answer that DSH does not log is not compared, unless it stands in the place of one that DSH does.
      if (answer.end === 'whole') this.file.push({ key })
      else if (key) this.file.push({ key, failed: true, byPackage: run.byPackage, cutOff: this.state.closed })
      answer.end ??= 'aborted'
      for (const ticket of answer.calls) {
        yield () => run.results.has(ticket) || run.abandoned
        this.file.push({ key: `${key}/${ticket}`, cutOff: this.state.closed && !run.results.has(ticket) })
      }
      if (answer.end === 'whole') yield* this.#pause('turn-end')
      yield // The `turn_end` handlers run.
      if (run.aborted) break
      inputs = this.#steering.splice(0, 1)
      if (inputs.length === 0 && answer.calls.length === 0) inputs = this.#followUps.splice(0, 1)
      if (inputs.length === 0 && answer.calls.length === 0) break
    }
    this.#run = undefined
  }
}
