// The relay. From a skill's first `todori step` to its `NEXT stop`, code writes the main thread's replies, and no
// model is asked. They are ordinary tool calls, so the user's permissions and sandbox judge each one.

import { madeUpResponse, responseUnlessFailed } from './responses.js'
import { STEP, isFromWorker, isWorkersLaunch } from './workers.js'

const DO_SKILL = 'todori:todori-do'
const SKILLS = ['todori:todoist-execute', 'todori:todoist-review', DO_SKILL]
const ORDER = /^NEXT (step|stop|agent=(todori:ae-\w+) prompt=(T\d+))$/
const OUTPUT_FILE = /written to: (.+?\.output)/
const END_OF_OUTPUT = /^(NEXT .*|\[.*\])$/m // an order, or the host's note such as [exited with code 1]
const NOTICE = /^<task-notification>\s*<task-id>(\w+)</

// The conversation in which the user has typed one of the skills.
// - session: its id
// - command: the one that `NEXT step` stands for
// - lastNews: the lines that the user was last shown
let relay

// The main thread's running turn.
// - reply: what the relay says next, as {text, call}
// - hasMessage: something has come that a model must read, such as the user's own words
// - isOnHaiku: a skill began the turn, and so has moved it to Haiku
// - needsUsersModel: what is left of that turn is more than relaying
// - writesCriteria: the model has yet to draw a wish's criteria from the talk, which the user's model has cached
let turn = {}

const awaitedSteps = new Set() // the host's ids for steps in the background whose output the relay has read

async function isRelaying($, e) {
  return !e.agentId && relay !== undefined && relay.session === (await $.session.id())
}

function isStep(call) {
  return call.tool === 'Bash' && STEP.test(call.command)
}

function stepCall() {
  return { name: 'Bash', input: { command: relay.command } }
}

// The reply that obeys a step's output. There is none at a stop, where the model takes over.
function replyToStep(output) {
  const lines = output.split('\n')
  const position = lines.findLastIndex(line => ORDER.test(line))
  if (position < 0) return undefined
  const [, action, agent, task] = ORDER.exec(lines[position])
  if (action === 'stop') return undefined

  const news = lines.slice(0, position).join('\n')
  const text = news === relay.lastNews ? '' : news // a long wait is told once
  relay.lastNews = news
  if (!agent) return { text, call: stepCall() }
  return { text, call: { name: 'Agent', input: { subagent_type: agent, prompt: task, description: task } } }
}

// A call that failed is left to the model, since code would repeat a refused one for ever.
function replyTo(call, outcome) {
  if (outcome.deny || outcome.isError) return undefined
  if (isStep(call)) {
    const isAudit = STEP.exec(call.command)[1] === 'review' && !call.command.includes('--rerun')
    relay.command = isAudit ? 'todori review' : 'todori step'
    return replyToStep(outcome.result.stdout)
  }
  if (relay.command && call.tool === 'Agent' && isWorkersLaunch(call)) return { text: '', call: stepCall() }
  return undefined
}

// The host may move a long step to the background. Nobody would read what it says there, and the turn would end.
async function outcomeInForeground($, outcome, signal) {
  const file = OUTPUT_FILE.exec(outcome.text)
  if (!file) return outcome
  while (!turn.hasMessage && !signal.aborted) {
    await $.process.run(['sh', '-c', 'sleep 1']) // the host's own sleep would use up this hook's ten seconds
    const stdout = await $.fs.read(file[1])
    if (END_OF_OUTPUT.test(stdout)) {
      awaitedSteps.add(outcome.result.backgroundTaskId)
      return { result: { stdout, stderr: '', interrupted: false } }
    }
  }
  return outcome
}

function isRelaysOwnNotice(text) {
  return isFromWorker(text) || awaitedSteps.has(NOTICE.exec(text)?.[1])
}

async function* modelsResponse($, step, next) {
  const usersModel = await $.session.model()
  if (!turn.isOnHaiku || step.model === usersModel) return yield* next(step)
  if (!turn.needsUsersModel && !turn.writesCriteria) {
    // Haiku may refuse a long conversation. If the host saw that, it would compact the conversation unasked.
    const response = yield* responseUnlessFailed(next(step), next.signal)
    if (response) return response
    turn.needsUsersModel = true
  }
  return yield* next({ ...step, model: usersModel })
}

export function register(on) {
  on('skill.prompt', async ($, e, next) => {
    if (SKILLS.includes(e.skill)) {
      relay = { session: await $.session.id() }
      turn = { isOnHaiku: true, writesCriteria: e.skill === DO_SKILL && (await $.session.turns()) > 0 }
    }
    return next(e)
  }).catch(($, e, next) => next(e))

  on('prompt.submit', ($, e, next) => {
    if (e.turnId && !e.wait && !isRelaysOwnNotice(e.text)) turn.hasMessage = true
    return next(e)
  })

  on('tool.call', { tool: /./ }, async ($, e, next) => {
    if (!(await isRelaying($, e))) return next(e)
    let outcome = await next(e)
    if (isStep(e) && outcome.result?.backgroundTaskId) outcome = await outcomeInForeground($, outcome, next.signal)
    if (isStep(e)) turn.writesCriteria = false
    turn.reply = replyTo(e, outcome)
    return outcome
  }).catch(($, e, next) => next(e))

  on('turn.step', async function* ($, e, next) {
    if (!(await isRelaying($, e))) return yield* next(e)
    const { reply, hasMessage } = turn
    turn.reply = undefined
    turn.hasMessage = false
    if (hasMessage) turn.needsUsersModel = true
    else if (reply) return yield* madeUpResponse(e, reply)
    return yield* modelsResponse($, e, next)
  })

  on('turn.complete', { turnId: /./ }, ($, e, next) => {
    if (!e.agentId) turn = {}
    return next(e)
  })
}
