// What each worker is billed, and the relay around it. No command hook is told that.
// The host counts tokens for each agent, but dollars only for the whole conversation. Workers run one at a
// time, so a worker's dollars are what that total grows by while it runs.

import { workers } from './workers.js'

const TOKEN_KINDS = ['input_tokens', 'cache_creation_input_tokens', 'cache_read_input_tokens', 'output_tokens']

let relay = {} // what the main thread was billed in this turn, and Python has not been told
let countedDollars // the conversation's total when it was last read
let lastRun // {task, flow} of the turn's last worker, which also gets the relay's closing requests

async function ask($, event, payload) {
  const known = { session_id: await $.session.id(), cwd: await $.session.cwd() }
  const command = ['sh', `${$.plugin.root}/hooks/run`, event]
  const { stdout } = await $.process.run(command, { stdin: JSON.stringify({ ...known, ...payload }) })
  return stdout ? JSON.parse(stdout) : undefined
}

// Undefined if the host gives no total, or /clear has reset it.
async function dollarsSinceLastRead($) {
  const before = countedDollars
  countedDollars = (await $.session.usage()).cost?.usd
  return countedDollars >= before ? countedDollars - before : undefined
}

async function addRelaysDollars($) {
  const dollars = await dollarsSinceLastRead($)
  if (dollars !== undefined) relay.dollars = (relay.dollars ?? 0) + dollars
}

function takeRelay() {
  const taken = relay
  relay = {}
  return taken
}

export function register(on) {
  on('turn.start', { turnId: /./ }, async ($, e, next) => {
    if (!e.agentId) {
      relay = {}
      lastRun = undefined
      await dollarsSinceLastRead($)
    }
    return next(e)
  }).catch(($, e, next) => next(e))

  on('turn.step', { turnId: /./ }, async function* ($, e, next) {
    const result = yield* next(e)
    if (!e.agentId && result?.usage) {
      for (const kind of TOKEN_KINDS) relay[kind] = (relay[kind] ?? 0) + (result.usage[kind] ?? 0)
    }
    return result
  })

  on('agent.spawn', { subagentType: /^todori:ae-/ }, async ($, e, next) => {
    await addRelaysDollars($)
    return next(e)
  }).catch(($, e, next) => next(e))

  on('turn.complete', { reason: /./ }, async ($, e, next) => {
    if (workers.has(e.agentId)) {
      const usage = e.usage && { ...e.usage, dollars: await dollarsSinceLastRead($) }
      lastRun = await ask($, 'billed', { agent_id: e.agentId, usage, relay: takeRelay() })
    } else if (!e.agentId && lastRun) {
      await addRelaysDollars($)
      await ask($, 'billed', { ...lastRun, relay: takeRelay() })
    }
    return next(e)
  }).catch(($, e, next) => next(e))
}
