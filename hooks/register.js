// What a command hook cannot do: start a compaction, and see a fork or a rewind. Python decides each.

import { register as registerWorkerContext } from '../todori_core/claude/worker_context.js'
import { register as registerRelay } from './relay.js'
import { register as registerBilling } from './billing.js'
import { register as registerRows } from './rows.js'
import { register as registerRules } from './rules.js'
import { register as registerWorkers } from './workers.js'

const LIST_TOOL = /^mcp__plugin_todori_board__todo$/
const WORKERS_ORDER = /^NEXT agent=\S+ prompt=(T\d+)$/m
const COMPACTION_TRIES = 20
const MARKS_LAST_FROM = '2.1.341' // from this release on, the host keeps a mark with the transcript
const MARK_KEY = 'mark of '
const MOST_STORED_MARKS = 500
const MOST_MESSAGES = 4096 // of a longer conversation, the host tells only the end

let turnId // of the main thread's running turn
let compaction // {resume}, from when one is due until it starts
let promptedAt
let orderedTask // for which a step last ordered a worker
let lastLook // {session, calls}: the conversation's calls of the list when it was last looked at

async function ask($, event, payload) {
  const known = { session_id: await $.session.id(), cwd: await $.session.cwd() }
  const command = ['sh', `${$.plugin.root}/hooks/run`, event]
  const { stdout } = await $.process.run(command, { stdin: JSON.stringify({ ...known, ...payload }) })
  return stdout ? JSON.parse(stdout) : undefined
}

function runsTodori(pattern, tool, input) {
  return tool === 'Bash' && pattern.test(input.command)
}

function usesList(tool, input) {
  return LIST_TOOL.test(tool) || runsTodori(/\btodori\s+todo\b/, tool, input)
}

// A step that orders another worker for the same task has finished no unit.
function mayHaveFinishedUnit(call) {
  if (!runsTodori(/\btodori\s+step\b/, call.tool_name, call.tool_input)) return false
  const before = orderedTask
  orderedTask = WORKERS_ORDER.exec(call.tool_response?.stdout ?? '')?.[1]
  return orderedTask === undefined || orderedTask !== before
}

async function now($) {
  return new Date(await $.clock.now()).toISOString()
}

async function afterCall($, call) {
  const usedList = usesList(call.tool_name, call.tool_input)
  if (usedList) {
    const mark = { session: call.session_id, at: await now($) }
    if (await keepsMarks($)) await $.state.set({ plugin: 'todori', key: 'mark' }, mark, { lasts: 'transcript' })
    else await storeMark($, call.tool_use_id, { ...mark, promptedAt })
  }
  const mayPause = usedList || mayHaveFinishedUnit(call)
  // Compacting ends the turn, and without a terminal that would end the whole run.
  if (mayPause && (await $.session.surfaces()).includes('terminal')) {
    const answer = await ask($, 'pauses', { ...call, context_tokens: (await $.session.usage()).context.tokens })
    if (answer?.resume !== undefined) compaction = answer
  }
}

// The host refuses while it handles a prompt, such as the notice of a worker's end that was waiting.
async function compact($, resume, tries = COMPACTION_TRIES) {
  try {
    await $.session.compact()
  } catch (error) {
    const isBusy = /turn/i.test(String(error))
    if (isBusy && tries > 1) return $.clock.after(250, () => compact($, resume, tries - 1))
    $.ui.toast('Todori could not compact the conversation. /compact is safe now.')
  }
  if (resume) await $.prompt.submit({ text: resume })
}

async function currentMark($) {
  return (await $.state.get({ plugin: 'todori', key: 'mark' })).value
}

async function followRewind($, before) {
  const mark = await currentMark($)
  if (mark?.at !== before?.at) await ask($, 'list-restore', { mark, rewound: true })
}

async function keepsMarks($) {
  const { version } = await $.session.version()
  const [release, first] = [version, MARKS_LAST_FROM].map(each => each.split('.').map(part => parseInt(part)))
  const differing = first.findIndex((number, index) => number !== release[index])
  return differing < 0 || release[differing] > first[differing]
}

// An older release tells of no fork or rewind. There, each call of the list has its mark in the plugin's store,
// and the calls that the conversation still holds show what has happened to it.
async function storeMark($, callId, mark) {
  await $.store.set(`${MARK_KEY}${callId}`, mark)
  const keys = (await $.store.keys()).filter(key => key.startsWith(MARK_KEY))
  for (const key of keys.slice(0, -MOST_STORED_MARKS)) await $.store.delete(key)
}

async function followCalls($) {
  if (await keepsMarks($)) return
  const messages = await $.session.messages()
  const uses = messages.flatMap(message => message.toolUses).filter(use => usesList(use.tool, use.input))
  const calls = uses.map(use => use.tool_use_id)
  const session = await $.session.id()
  const before = lastLook
  lastLook = { session, calls }
  if (before?.session !== session || !before.calls.length) {
    const mark = await firstMark($, calls.toReversed())
    if (mark && mark.session !== session) await ask($, 'list-restore', { mark, rewound: false })
  } else if (messages.length < MOST_MESSAGES && !calls.includes(before.calls.at(-1))) {
    const undone = await firstMark($, before.calls.filter(call => !calls.includes(call)))
    const mark = undone && { session: undone.session, at: undone.promptedAt }
    if (mark?.at) await ask($, 'list-restore', { mark, rewound: true })
  }
}

async function firstMark($, callIds) {
  for (const callId of callIds) {
    const mark = await $.store.get(`${MARK_KEY}${callId}`)
    if (mark) return mark
  }
}

export const register = on => {
  registerRelay(on)
  registerBilling(on)
  registerWorkers(on)
  registerRules(on)
  registerRows(on)
  registerWorkerContext(on)

  on('turn.start', ($, e, next) => {
    if (!e.agentId) turnId = e.turnId
    return next(e)
  })

  // The host waits for this hook, and not for the turn's start.
  on('classic.UserPromptSubmit', async ($, e, next) => {
    if (e.prompt.startsWith('<task-notification>')) await ask($, 'prompt-submit', { prompt: e.prompt })
    await followCalls($)
    promptedAt = await now($)
    return next(e)
  }).catch(($, e, next) => next(e))

  // So that a rewind is seen which comes before the first prompt of a resumed conversation.
  on('session.start', async ($, e, next) => {
    await followCalls($)
    return next(e)
  }).catch(($, e, next) => next(e))

  on('classic.SessionStart', { source: 'compact' }, ($, e, next) => {
    if (!e.agent_id) lastLook = undefined // the calls that a compaction drops were not undone
    return next(e)
  })

  on('classic.PostToolUse', async ($, e, next) => {
    if (!e.agent_id) await afterCall($, e)
    return next(e)
  }).catch(($, e, next) => next(e))

  // The host compacts only between turns. With no work left, the turn is allowed its own end.
  on('classic.PostToolBatch', async ($, e, next) => {
    const result = await next(e)
    if (compaction?.resume && !compaction.aborting && !e.agent_id) {
      compaction.aborting = true
      await $.turn.abort({ turnId })
    }
    return result
  }).catch(($, e, next) => next(e))

  on('turn.complete', async ($, e, next) => {
    if (compaction && !e.agentId) {
      const { resume, aborting } = compaction
      compaction = undefined
      // A turn that the user stopped stays stopped.
      if (aborting || !e.isAborted) $.clock.after(50, () => compact($, e.isAborted && resume))
    }
    if (!e.agentId) await followCalls($)
    return next(e)
  }).catch(($, e, next) => next(e))

  // The host puts the mark back as it stood at the point that is resumed or forked.
  on('state.set', { plugin: 'todori', key: 'mark' }, async ($, e, next) => {
    if (next.origin.plugin === 'engine' && e.value && e.value.session !== (await $.session.id())) {
      await ask($, 'list-restore', { mark: e.value, rewound: false })
    }
    return next(e)
  }).catch(($, e, next) => next(e))

  // So it does at a rewind, but this hook goes on reading the old mark until it has returned.
  // The event is `session.load`, and a release that lacks it refuses the whole module if it is named.
  on('session.*', { id: /./ }, async ($, e, next) => {
    if (next.event !== 'session.load' || !e.messages) return next(e)
    const before = await currentMark($)
    const result = await next(e)
    if (result.id) $.clock.after(0, () => followRewind($, before))
    return result
  }).catch(($, e, next) => next(e))
}
