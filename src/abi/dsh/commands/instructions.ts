/** Adds what Pi's instruction files say to the prompt of a session, and of DSH's subagents of it. */
import type { Context } from '@deepseek-ai/cordis'
import type { Sessions } from '../session/sessions.ts'

export function installInstructions(ctx: Context, sessions: Sessions): void {
  ctx.on('system-prompt/assemble', async (_assembly, { agent }, next) => {
    const assembly = await next()
    const text = agent && !sessions.childAgents.has(agent.id) && sessions.of(agent)?.contributions?.instructions
    // A listener further in may have started the assembly over.
    if (!text || assembly.variables.pi_instructions) return assembly
    // A section is a template. A variable's value is not.
    const sections = [...assembly.sections, { name: 'pi2dsh:instructions', text: '{{pi_instructions}}' }]
    return { ...assembly, sections, variables: { ...assembly.variables, pi_instructions: text } }
  })
}
