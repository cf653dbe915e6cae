// What a command hook cannot do for a worker: start it on its workbench, and in the foreground.
// Python decides who may start, and with which brief.

const AGENT = /^todori:ae-/
const RELAYED = /^\s*T\d+\s*$/
const STEP = /\btodori\s+(step|review)\b/
const FILE_TOOLS = /^(Read|Grep|Glob|Write|Edit|MultiEdit|NotebookEdit|Bash)$/
const UNBRIEFED = { deny: 'Todori could not brief this worker. `todori doctor` says why.\nNEXT stop' }
const UNJUDGED = { deny: "Todori could not check this call against the user's permission rules." }

const workers = new Set() // the ids of the agents that were started for an assignment
let running // {workbench, checkout} of the newest
let shownProgress

async function ask($, event, payload) {
  const known = { session_id: await $.session.id(), cwd: await $.session.cwd() }
  const command = ['sh', `${$.plugin.root}/hooks/run`, event]
  const { stdout } = await $.process.run(command, { stdin: JSON.stringify({ ...known, ...payload }) })
  return stdout ? JSON.parse(stdout) : undefined
}

function showProgress($, line) {
  if (line && line !== shownProgress) $.ui.log(line)
  shownProgress = line
}

function isFromWorker(text) {
  const sender = /<agent-message from="(\w+)">|<task-id>(\w+)<\/task-id>/.exec(text)
  return sender !== null && workers.has(sender[1] ?? sender[2])
}

// The user's rules name paths in their own checkout, and must hold for the copies on the workbench too.
async function ruleAgainst($, call) {
  const { tool, tool_use_id, agentId, ...input } = call
  for (const key of ['file_path', 'notebook_path', 'path', 'command']) {
    if (typeof input[key] === 'string') input[key] = input[key].replaceAll(running.workbench, () => running.checkout)
  }
  const { decision, rule } = await $.tool.check({ tool, input })
  return rule && (decision === 'deny' || (decision === 'ask' && tool !== 'Bash')) ? rule : undefined
}

export function registerWorkers(on) {
  // In a terminal the host starts every agent in the background, where it would cost the main thread a wait
  // and two notices. This switch is read as the agent starts, and is put back at once.
  let restoreBackground
  on('tool.call', { tool: 'Agent' }, async ($, e, next) => {
    if (e.agentId || !AGENT.test(e.subagent_type ?? '') || !RELAYED.test(e.prompt)) return next(e)
    const before = await $.env.get('CLAUDE_CODE_FORK_SUBAGENT')
    const restore = () => $.env.set('CLAUDE_CODE_FORK_SUBAGENT', before)
    restoreBackground = restore
    await $.env.set('CLAUDE_CODE_FORK_SUBAGENT', '0')
    try {
      return await next(e)
    } finally {
      restoreBackground = undefined
      await restore()
    }
  }).catch(($, e, next) => next(e))

  on('agent.spawn', async ($, e, next) => {
    if (!AGENT.test(e.subagentType)) return next(e)
    const order = await ask($, 'agent-spawn', { subagent_type: e.subagentType, prompt: e.prompt })
    if (order?.deny) return { deny: order.deny }
    if (!order) return RELAYED.test(e.prompt) ? UNBRIEFED : next(e) // else it is the user's own errand
    const { prompt, model, description, workbench, checkout } = order
    running = workbench ? { workbench, checkout } : undefined
    showProgress($, order.progress)
    const started = await next({ ...e, prompt, model, description, background: false, cwd: workbench || e.cwd })
    workers.add(started.agentId)
    await restoreBackground?.()
    return started
  }).catch(($, e, next) => (AGENT.test(e.subagentType) ? UNBRIEFED : next(e)))

  on('tool.call', { tool: FILE_TOOLS }, async ($, e, next) => {
    if (running && workers.has(e.agentId)) {
      const rule = await ruleAgainst($, e)
      if (rule) return { deny: `The user's permission rule ${rule} forbids this.` }
    } else if (e.tool === 'Bash' && STEP.test(e.command)) {
      await $.env.set('TODORI_HOOKS_MODULE', '1')
      if ((await $.session.surfaces()).length) showProgress($, (await ask($, 'progress', {}))?.progress)
    }
    return next(e)
  }).catch(($, e, next) => (workers.has(e.agentId) ? UNJUDGED : next(e)))

  // The report is on the board already. As a message it would cost the main thread 1,500 bytes.
  on('prompt.attachment', { type: 'queued_command' }, ($, e, next) => {
    return !e.agentId && isFromWorker(e.text) ? { text: null } : next(e)
  })
}
