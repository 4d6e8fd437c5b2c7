// Does things in one session of `dsh web` that has sender.js, and knows which messages the model must have.
import assert from 'node:assert/strict'
import { globSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { call } from '../rig/index.js'
import { marksIn } from './sender.js'

/** The options of a world for these users. A summary names every message that it replaces. */
export const senderWorld = {
  packages: [fileURLToPath(new URL('sender.js', import.meta.url))],
  summary: request => `Summary ${marksIn(request.text).join(' ')}`,
}

/** DSH refuses a summary that is no shorter than what it replaces. */
const PADDING = ' and so on'.repeat(100)

let marks = 0
const mark = kind => `<${kind}${++marks}>`
const isInput = text => !text.startsWith('<answer')

function assertPaired({ messages }) {
  let open = []
  for (const message of [...messages, {}]) {
    if (message.role === 'tool') assert.equal(message.tool_call_id, open.shift(), 'a result follows its call')
    else {
      assert.deepEqual(open, [], 'nothing comes between a call and its result')
      open = message.tool_calls?.map(({ id }) => id) ?? []
    }
  }
}

export class User {
  /** What the model has had in this session. It must have it ever after, with or without the plugin. */
  seen = new Set()
  /** What the model must have in the next request that the plugin takes part in. */
  due = new Set()
  /** What has been done here, for the report of a failure. */
  story = []
  /** The sessions that came from this one. */
  offspring = []

  constructor(world, web, session) {
    Object.assign(this, { world, web, session })
  }

  static async create(world, web) {
    return new User(world, web, await web.session())
  }

  async command(name, args = {}) {
    const result = await this.web.until(() => this.session.command(`/${name} ${JSON.stringify(args)}`))
    assert.equal(result.kind, 'success', result.text)
    return result.text
  }

  async state() {
    return JSON.parse(await this.command('state'))
  }

  /** Waits until neither loop has anything to do, and resolves to the marks in Pi's context. */
  async rest() {
    const running = async () =>
      (await this.web.api.sessions()).find(item => item.sessionId === this.session.id)?.running
    const state = await this.web.until(async () => {
      const now = !(await running()) && (await this.state())
      return now.idle && !(await running()) && now
    }, 'both loops to rest')
    for (const text of state.marks.filter(isInput)) this.due.add(text)
    return state.marks
  }

  /** Waits until DSH has begun to store the session. */
  stored() {
    return this.web.until(() => globSync(`sessions/*/${this.session.id}/*.zstd`, { cwd: this.world.dshHome })[0])
  }

  /** Runs an action, and checks each request that it leads to. */
  async do({ kind, ...options }) {
    this.story.push({ kind, ...options })
    const { requests } = this.world.model
    const from = requests.length
    this.world.model.script(() => mark('answer'))
    await this[kind](options)
    for (const request of requests.slice(from)) {
      const got = marksIn(request.text)
      assertPaired(request)
      assert.deepEqual(got, [...new Set(got)], 'no message reaches the model twice')
      assert.deepEqual([...this.seen.difference(new Set(got))], [], 'the model keeps what it has had')
      this.seen = new Set(got)
    }
  }

  /** With `inOrder` off, a message that waited through a turn without the plugin may come after that turn. */
  async prompt({ withMessage, withTool, inOrder = true }) {
    const [text, atStart] = [mark('prompt'), withMessage ? mark('start') : undefined]
    await this.command('next', { atStart })
    if (withTool) this.#replyFirst(call('work'))
    await this.session.prompt(text + PADDING)
    this.due.add(text)
    const inPi = (await this.rest()).filter(isInput)
    const sent = marksIn(this.world.model.requests.at(-1).text).filter(isInput)
    assert.deepEqual([...this.due.difference(new Set(sent))], [], 'the model has every message')
    assert.deepEqual(inOrder ? sent : sent.toSorted(), inOrder ? inPi : inPi.toSorted(), "the model has Pi's context")
  }

  async promptWithoutPlugin() {
    const text = mark('prompt')
    assert.deepEqual((await this.session.prompt(text)).reason, { kind: 'completed' })
    await this.web.until(() => this.world.model.requests.at(-1).text.includes(text) && this.#lastTurnEnded())
    this.due.add(text)
  }

  async fail() {
    this.#replyFirst({ status: 400 })
    const text = mark('prompt')
    await this.session.prompt(text)
    await this.rest()
  }

  async send(options) {
    const text = await this.#send(options)
    await this.rest()
    // Pi keeps a message for the next turn in memory alone.
    if (options.deliverAs !== 'nextTurn') this.due.add(text)
  }

  /** Holds a run `at` some point while messages are sent, and then lets it finish, stops it or leaves it. */
  async interrupt({ at, sends = [], end }) {
    const answer = Promise.withResolvers()
    let asked = false
    await this.command('next', { hold: at })
    if (at === 'tool') this.#replyFirst(call('work'))
    if (at === 'model') this.#replyFirst(() => ((asked = true), answer.promise))
    const text = mark('prompt')
    await this.session.send(text + PADDING)
    await this.web.until(async () => asked || (await this.state()).held, `the run to reach ${at}`)
    for (const held of (await this.state()).marks.filter(isInput)) this.due.add(held)
    const sent = [text]
    for (const options of sends) {
      const one = await this.#send(options)
      if (options.deliverAs !== 'nextTurn') sent.push(one)
    }
    if (end === 'leave') return
    // Stop empties Pi's queues, as it does in Pi.
    if (end === 'stop') await this.session.cancel()
    else for (const one of sent) this.due.add(one)
    answer.resolve(mark('answer'))
    await this.command('release')
    await this.rest()
  }

  async compact({ byPackage, ownSummary, withMessage }) {
    await this.command('next', { ownSummary, inCompaction: withMessage ? mark('compacting') : undefined })
    await this.session.command(byPackage ? '/squeeze' : '/compact')
    await this.rest()
  }

  async reload() {
    assert.equal((await this.session.command('/pi reload')).kind, 'success')
    await this.rest()
  }

  /** The user's fork, after the last turn. */
  async fork() {
    const end = (await this.session.history()).findLast(({ type }) => type === 'turn/end')
    if (end) this.#beget((await this.session.fork(end.seq)).id, [...this.seen])
  }

  branch({ position }) {
    return this.#move('branch', { position })
  }

  fresh() {
    return this.#move('fresh', { text: mark('setup') })
  }

  async #move(name, args) {
    await this.command(name, args)
    const moved = JSON.parse(this.world.read('moved.json'))
    this.#beget(moved.id, moved.marks)
  }

  #beget(id, inherited) {
    const child = new User(this.world, this.web, this.web.attach(id))
    child.story = [...this.story]
    child.due = new Set(inherited.filter(isInput))
    child.seen = this.seen.intersection(new Set(inherited.filter(text => !isInput(text))))
    this.offspring.push(child)
  }

  async #send({ as, deliverAs, triggerTurn }) {
    const text = mark(as)
    if (as === 'typed') await this.session.send(text, deliverAs)
    else await this.command('send', { text, as, deliverAs, triggerTurn })
    return text
  }

  #replyFirst(first) {
    const replies = [first]
    this.world.model.script(() => {
      const reply = replies.shift() ?? mark('answer')
      return typeof reply === 'function' ? reply() : reply
    })
  }

  #lastTurnEnded() {
    return this.session.events().findLast(({ type }) => type.startsWith('turn/')).type === 'turn/end'
  }
}
