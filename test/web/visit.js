// Uses DSH's page as a person would, for the tests in this folder.
import { mkdirSync } from 'node:fs'
import { join } from 'node:path'

export const fixture = name => join(import.meta.dirname, 'extensions', name)

const SELECTION = 'dsh.sessions.current'

/** DSH keeps one blank session for each workspace, so each needs a folder of its own. */
export async function blankSession(web, path) {
  mkdirSync(path, { recursive: true })
  const workspace = await web.api.createWorkspace(path)
  return web.session({ workspaceId: workspace.workspaceId })
}

/** Starts `dsh web` and opens its page on a new, blank session. */
export async function visit(world, options) {
  const web = await world.web()
  const session = await blankSession(web, world.cwd)
  const localStorage = [{ name: SELECTION, value: JSON.stringify({ sessionId: session.id }) }]
  const page = await web.page({
    storageState: { cookies: [], origins: [{ origin: web.url, localStorage }] },
    ...options,
  })
  await page.locator('.pi-ruler').waitFor({ state: 'attached' })
  return new Visitor(world, web, page, session)
}

class Visitor {
  #world

  constructor(world, web, page, session) {
    this.session = session
    this.#world = world
    this.web = web
    this.page = page
    this.composer = page.locator('[data-composer-card] textarea')
    this.panel = page.getByRole('dialog', { name: 'Pi package' })
    this.toasts = page.locator('.pi-toast')
  }

  /** Loads the page afresh on `session`. */
  async open(session) {
    this.session = session
    // Off the app, which would otherwise write its own choice over ours.
    await this.page.goto(`${this.web.url}/plugins/@pi2dsh/plugin/client.js`)
    await this.page.evaluate(
      item => localStorage.setItem(...item),
      [SELECTION, JSON.stringify({ sessionId: session.id })],
    )
    await this.page.goto(this.web.url)
    await this.page.locator('.pi-ruler').waitFor({ state: 'attached' })
  }

  currentSessionId() {
    return this.page.evaluate(name => JSON.parse(localStorage.getItem(name)).sessionId, SELECTION)
  }

  part(name) {
    return this.page.locator(`[data-pi="${name}"]`)
  }

  cards(kind) {
    return this.page.locator(`[data-pi-card="${kind}"]`)
  }

  /** Types a prompt or a command into the composer and sends it. */
  async send(text) {
    const name = /^\/(\S+)/.exec(text)?.[1]
    if (name) await this.web.until(async () => (await this.session.commands()).some(known => known.name === name))
    await this.web.until(
      async () => /plain|claimed/.test(await this.composer.getAttribute('data-phase')),
      'the composer',
    )
    // The space keeps DSH's menu of command names shut.
    await this.composer.fill(name && !text.includes(' ') ? `${text} ` : text)
    await this.composer.press('Enter')
  }

  prompt(text, script) {
    this.#world.model.script(script)
    return this.session.turn(() => this.send(text))
  }

  /** Waits until `locator` is visible with this text. */
  shows(locator, text) {
    return locator.filter({ hasText: text }).first().waitFor()
  }

  gone(locator) {
    return locator.waitFor({ state: 'hidden' })
  }

  async press(...keys) {
    for (const key of keys) await this.page.keyboard.press(key)
  }
}
