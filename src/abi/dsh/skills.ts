/** Registers Pi skills with DSH's skill service, for one agent. */
import { dirname } from 'node:path'
import type { Context } from '@deepseek-ai/cordis'
import type {} from '@deepseek-ai/dsh-skill'
import type { SkillInfo } from '../protocol/api.ts'

/** Pi only warns about a name that is not lower-case words joined by hyphens; DSH refuses it. */
const dshSkillName = (name: string): string =>
  name
    .toLowerCase()
    .match(/[a-z0-9]+/g)
    ?.join('-') ?? 'pi-skill'

export class Skills {
  private readonly ctx: Context
  private current = '[]'
  private disposers: (() => void)[] = []

  /** `ctx` is the agent's scope. */
  constructor(ctx: Context) {
    this.ctx = ctx
  }

  set(skills: SkillInfo[]): void {
    const registry = this.ctx.get('skills')
    if (!registry && skills.length > 0) {
      const message = 'this DSH profile has no skill service, so the skills of Pi packages are not offered'
      this.ctx.get('pi2dsh')?.report({ severity: 'warning', message })
    }
    const next = JSON.stringify(skills)
    if (!registry || next === this.current) return
    this.current = next
    for (const dispose of this.disposers) dispose()
    this.disposers = skills.map(({ name, description, content, file, modelInvocable }) =>
      registry.register({
        name: dshSkillName(name),
        description,
        content,
        path: file,
        source: 'runtime',
        resourceBase: { kind: 'directory', path: dirname(file) },
        invocation: { modelInvocable, userInvocable: true },
      }),
    )
  }
}
