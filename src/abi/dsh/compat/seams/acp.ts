/**
 * Off-contract: speaks to the editor that drives DSH over ACP. DSH passes on only the model's words, and gives plugins no
 * way to its connection. Both write whole lines to stdout, so they do not mix.
 */

export type EditorUpdate =
  | { sessionUpdate: 'agent_message_chunk'; content: { type: 'text'; text: string } }
  | {
      sessionUpdate: 'available_commands_update'
      availableCommands: { name: string; description: string; input?: { hint: string } }[]
    }

export function updateEditor(sessionId: string, update: EditorUpdate): void {
  process.stdout.write(
    `${JSON.stringify({ jsonrpc: '2.0', method: 'session/update', params: { sessionId, update } })}\n`,
  )
}
