// A scenario has the package's `name`; its `feature`, or the `limit` that keeps it from being tried; an optional
// `setup` that returns `{ files, env, flags, extensions }`; and `run(host)`, which asserts the feature and returns what
// must be equal under both hosts. `afterRestart` goes on with that work. Those of one `session` run side by side.
import * as agents from './agents.js'
import * as conversation from './conversation.js'
import * as dialogs from './dialogs.js'
import * as services from './services.js'
import * as tools from './tools.js'

const { litellm, ...sameModel } = conversation

/** In the order in which they share one session: the one that leaves the scripted model comes last. */
export const scenarios = [
  ...[tools, dialogs, agents, sameModel].flatMap(group => Object.values(group)),
  litellm,
  ...Object.values(services),
]
