// What a command hook cannot do for a worker: start it on its workbench, and in the foreground.
// Python decides who may start, and with which brief.

const AGENT = /^todori:ae-/
export const STEP = /\btodori\s+(step|review)\b/
const RELAYED = /^\s*T\d+\s*$/
const UNBRIEFED = { deny: 'Todori could not brief this worker. `todori doctor` says why.\nNEXT stop' }
const RESULT = 'Its report goes to Todori.'
const PROGRESS_EVERY_MS = 3000
const SLOWEST_PROGRESS_MS = 12_000
const WORKERS_TIMEOUT_MS = 600_000 // after the host's usual two minutes, a test run would go to the background

export const workers = new Map() // by agent id, {workbench, checkout, prefix}. The audit's have no workbench.
export const titles = new Map() // by the id of an Agent call, what its row says

export const step = { progress: '' } // of the `todori step` that is running

let usersBackground // {value} of the host's switch, while it is overridden

async function ask($, event, payload) {
  const known = { session_id: await $.session.id(), cwd: await $.session.cwd() }
  const command = ['sh', `${$.plugin.root}/hooks/run`, event]
  const { stdout } = await $.process.run(command, { stdin: JSON.stringify({ ...known, ...payload }) })
  return stdout ? JSON.parse(stdout) : undefined
}

// In a terminal the host starts every agent in the background, where it would cost the main thread a wait
// and two notices. This switch is read as the agent starts, and is put back at once.
async function forbidBackground($) {
  const value = await $.env.get('CLAUDE_CODE_FORK_SUBAGENT')
  usersBackground ??= { value }
  await $.env.set('CLAUDE_CODE_FORK_SUBAGENT', '0')
}

async function restoreBackground($) {
  if (!usersBackground) return
  await $.env.set('CLAUDE_CODE_FORK_SUBAGENT', usersBackground.value)
  usersBackground = undefined
}

function showProgress($, progress) {
  if (progress === step.progress) return
  step.progress = progress
  $.ui.invalidate('ui.render')
}

// A step passes through stages that have no worker, such as the checks.
// Each look starts Python, so a stage that lasts is looked at less often.
async function followProgress($, call, lastWait = PROGRESS_EVERY_MS) {
  const answer = call.isOver ? undefined : await ask($, 'progress', {})
  if (call.isOver) return
  const progress = answer?.progress ?? ''
  const isUnchanged = progress !== '' && progress === step.progress
  const wait = isUnchanged ? Math.min(2 * lastWait, SLOWEST_PROGRESS_MS) : PROGRESS_EVERY_MS
  showProgress($, progress)
  $.clock.after(wait, () => followProgress($, call, wait))
}

export function isWorkersLaunch(call) {
  return !call.agentId && AGENT.test(call.subagent_type ?? '') && RELAYED.test(call.prompt)
}

function isWorkersResult(block) {
  return block.type === 'tool_result' && titles.has(block.tool_use_id) && !block.is_error
}

export function isFromWorker(text) {
  const sender = /<agent-message from="(\w+)">|<task-id>(\w+)<\/task-id>/.exec(text)
  return sender !== null && workers.has(sender[1] ?? sender[2])
}

export function register(on) {
  on('tool.call', { tool: 'Agent' }, async ($, e, next) => {
    if (!isWorkersLaunch(e)) return next(e)
    await forbidBackground($)
    const usersTimeout = await $.env.get('BASH_DEFAULT_TIMEOUT_MS')
    await $.env.set('BASH_DEFAULT_TIMEOUT_MS', String(Math.max(WORKERS_TIMEOUT_MS, Number(usersTimeout) || 0)))
    try {
      return await next(e)
    } finally {
      await restoreBackground($)
      await $.env.set('BASH_DEFAULT_TIMEOUT_MS', usersTimeout)
    }
  }).catch(($, e, next) => next(e))

  on('agent.spawn', async ($, e, next) => {
    if (!AGENT.test(e.subagentType)) return next(e)
    const order = await ask($, 'agent-spawn', { subagent_type: e.subagentType, prompt: e.prompt })
    if (order?.deny) return { deny: order.deny }
    if (!order) return RELAYED.test(e.prompt) ? UNBRIEFED : next(e) // else it is the user's own errand
    const { prompt, model, description, workbench, checkout, prefix } = order
    titles.set(e.tool_use_id, description)
    $.ui.invalidate('ui.render')
    const started = await next({ ...e, prompt, model, description, background: false, cwd: workbench || e.cwd })
    if (started.agentId) workers.set(started.agentId, { workbench, checkout, prefix })
    await restoreBackground($)
    return started
  }).catch(($, e, next) => (AGENT.test(e.subagentType) ? UNBRIEFED : next(e)))

  on('tool.call', { tool: 'Bash', command: STEP }, async ($, e, next) => {
    await $.env.set('TODORI_HOOKS_MODULE', '1') // without this sign, a step refuses to order a worker
    if (!(await $.session.surfaces()).length) return next(e)
    const call = { isOver: false }
    $.clock.after(PROGRESS_EVERY_MS / 3, () => followProgress($, call))
    try {
      return await next(e)
    } finally {
      call.isOver = true
      showProgress($, '')
    }
  }).catch(($, e, next) => next(e))

  // The host's frame around a worker's result would be most of what a story adds to the conversation.
  on('session.append', { door: 'tool-result' }, ($, e, next) => {
    if (e.agentId || !e.message.content.some(isWorkersResult)) return next(e)
    const content = e.message.content.map(block => (isWorkersResult(block) ? { ...block, content: RESULT } : block))
    return next({ ...e, message: { ...e.message, content } })
  }).catch(($, e, next) => next(e))

  // The report is on the board already. As a message it would cost the main thread 1,500 bytes.
  on('prompt.attachment', { type: 'queued_command' }, ($, e, next) => {
    return !e.agentId && isFromWorker(e.text) ? { text: null } : next(e)
  })
}
