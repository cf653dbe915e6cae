// What a worker is told besides its prompt and its brief. Under `todori run`, this is the whole hooks module.
//
// The host puts its notes after the part of a request that is read from the cache, so each worker pays for them
// in full. Those that no worker needs are left out.

import { register as registerArchitect } from './architect.js'

const NEEDLESS_NOTES = [
  'session_context', // git's status as it was in the user's checkout, when the conversation began
  'remote_session_change', // how to sign a commit, which no worker makes
  'mcp_instructions_delta',
]

async function isWorker($, e) {
  if (!e.agentId) return (await $.env.get('TODORI_WORKER')) !== undefined
  return (await $.agent.list()).some(agent => agent.id === e.agentId && agent.type.startsWith('todori:ae-'))
}

export function register(on) {
  registerArchitect(on)

  on('prompt.attachment', { type: NEEDLESS_NOTES }, async ($, e, next) => {
    return (await isWorker($, e)) ? { text: null } : next(e)
  }).catch(($, e, next) => next(e))
}
