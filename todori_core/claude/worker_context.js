// What a worker is told besides its prompt and its brief. Under `todori run`, this is the whole hooks module.
//
// The host puts its notes after the part of a request that is read from the cache, so each worker pays for them
// in full. Those that no worker needs are left out.

import { ARCHITECT, register as registerArchitect } from './architect.js'

const NEEDLESS_NOTES = [
  'session_context', // git's status as it was in the user's checkout, when the conversation began
  'remote_session_change', // how to sign a commit, which no worker makes
  'mcp_instructions_delta',
  'model', // its own name
]
const READERS_BASH = 'Runs a read-only command in your working directory, and returns its output.'

// Such as "todori:ae-builder". Any other agent, and the user's own conversation, has none.
async function workerType($, e) {
  if (!e.agentId) return $.env.get('TODORI_WORKER')
  const agent = (await $.agent.list()).find(each => each.id === e.agentId)
  return agent?.type.startsWith('todori:ae-') ? agent.type : undefined
}

export function register(on) {
  registerArchitect(on)

  on('prompt.attachment', { type: NEEDLESS_NOTES }, async ($, e, next) => {
    return (await workerType($, e)) ? { text: null } : next(e)
  }).catch(($, e, next) => next(e))

  // The rest of this note is about running programs, which the guard lets only the architect do.
  on('prompt.attachment', { type: 'environment' }, async ($, e, next) => {
    const type = await workerType($, e)
    const folder = /^.*working directory: .+$/im.exec(e.text)
    if (!type || type === ARCHITECT || !folder) return next(e)
    return next({ ...e, text: folder[0] })
  }).catch(($, e, next) => next(e))

  // In a conversation, all agents share the host's description. A worker under `todori run` has its own.
  on('tool.describe', { tool: 'Bash' }, async ($, e, next) => {
    const type = await workerType($, e)
    return type && type !== ARCHITECT ? { description: READERS_BASH } : next(e)
  }).catch(($, e, next) => next(e))
}
