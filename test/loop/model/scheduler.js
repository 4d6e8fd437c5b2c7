// Runs generators as threads, one step at a time, in the order that the test chooses.

export class Scheduler {
  #threads = []

  /** A thread yields a condition to wait for, or nothing to let others run. It ends when `alive` turns false. */
  spawn(steps, alive = () => true) {
    this.#threads.push({ steps, alive })
  }

  /** Runs one step of the thread that `choice` picks. Returns false if none can run. */
  step(choice) {
    this.#threads = this.#threads.filter(({ done, alive }) => !done && alive())
    const ready = this.#threads.filter(({ until }) => until?.() ?? true)
    const thread = ready[choice % ready.length]
    if (!thread) return false
    const { value, done } = thread.steps.next()
    Object.assign(thread, { until: value && (() => Boolean(value())), done })
    return true
  }

  /** One direction of a channel: returns the function that sends. Messages arrive in order, after any delay. */
  wire(alive) {
    const messages = []
    function* deliver() {
      for (;;) {
        yield () => messages.length
        messages.shift()()
      }
    }
    this.spawn(deliver(), alive)
    return message => messages.push(message)
  }
}
