// What a command hook cannot do: start a compaction, and see a fork or a rewind. Python decides each.

const LIST_TOOL = /^mcp__plugin_todori_board__todo$/
const COMPACTION_TRIES = 20

let turnId // of the main thread's running turn
let compaction // {resume}, from when one is due until it starts

async function ask($, event, payload) {
  const known = { session_id: await $.session.id(), cwd: await $.session.cwd() }
  const command = ['sh', `${$.plugin.root}/hooks/run`, event]
  const { stdout } = await $.process.run(command, { stdin: JSON.stringify({ ...known, ...payload }) })
  return stdout ? JSON.parse(stdout) : undefined
}

async function afterCall($, call) {
  const command = call.tool_name === 'Bash' ? call.tool_input.command : ''
  const usedList = LIST_TOOL.test(call.tool_name) || /\btodori\s+todo\b/.test(command)
  if (usedList) {
    const mark = { session: call.session_id, at: new Date(await $.clock.now()).toISOString() }
    await $.state.set({ plugin: 'todori', key: 'mark' }, mark, { lasts: 'transcript' })
  }
  // Compacting ends the turn, and without a terminal that would end the whole run.
  if ((usedList || /\btodori\s+step\b/.test(command)) && (await $.session.surfaces()).includes('terminal')) {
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

export const register = on => {
  on('turn.start', ($, e, next) => {
    if (!e.agentId) turnId = e.turnId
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

  on('turn.complete', ($, e, next) => {
    if (compaction && !e.agentId) {
      const { resume, aborting } = compaction
      compaction = undefined
      // A turn that the user stopped stays stopped.
      if (aborting || !e.isAborted) $.clock.after(50, () => compact($, e.isAborted && resume))
    }
    return next(e)
  })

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
