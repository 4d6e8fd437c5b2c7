// One call of a native tool, in the form that each host offers to the model.
import { call, calls } from '../rig/index.js'

const DSH_FORMS = {
  bash: ({ command, timeout }) =>
    call('bash', { command, description: 'a step', timeoutMs: timeout && timeout * 1000 }),
  read: ({ path, ...range }) => call('read', { file_path: path, ...range }),
  write: ({ path, content }) => call('write', { file_path: path, content }),
  edit: ({ path, edits: [edit] }) =>
    call('edit', { file_path: path, old_string: edit.oldText, new_string: edit.newText }),
  grep: ({ glob, ...rest }) => call('grep', { ...rest, include: glob }),
  find: args => call('glob', args),
}

export const isPi = request => request.body.model === 'scripted'

/** A reply that calls a native tool, given by Pi's name and arguments. */
export const native = (name, args) => request => (isPi(request) ? call(name, args) : DSH_FORMS[name](args))

/** A reply that makes several `call`s and `native` calls at once. */
export const batch =
  (...replies) =>
  request =>
    calls(...replies.map(reply => (typeof reply === 'function' ? reply(request) : reply)))
