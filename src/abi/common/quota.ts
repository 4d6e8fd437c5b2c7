/** A budget of calls and characters. It is renewed by use of the session, not by time, so an idle flood has an end. */
export class Quota {
  private readonly maxCount: number
  private readonly maxLength: number
  private count = 0
  private length = 0

  constructor(count: number, megabytes: number) {
    this.maxCount = count
    this.maxLength = megabytes * 2 ** 20
  }

  /** Takes one call of `length` characters out of the budget, if it fits. */
  spend(length: number): boolean {
    if (this.count >= this.maxCount || this.length + length > this.maxLength) return false
    this.count++
    this.length += length
    return true
  }

  renew(): void {
    this.count = this.length = 0
  }

  describe(things: string): string {
    return `${this.maxCount} ${things} or ${this.maxLength / 2 ** 20} MB`
  }
}
