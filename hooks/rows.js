// How a sprint's rows look in the conversation. None of this reaches a model.

import { STEP, step, titles } from './workers.js'

const WORKERS_NAME = /^todori[-:]ae-/

// The lines of other steps are repeated by the relay.
function isClosingStep(call) {
  return call.tool === 'Bash' && STEP.test(call.input?.command) && /^NEXT stop$/m.test(call.output?.stdout ?? '')
}

export function register(on) {
  on('ui.render', { component: 'ToolUse', props: { tool: 'Agent' } }, ($, e, next) => {
    const description = titles.get(e.props.tool_use_id)
    return next(description ? { ...e, props: { ...e.props, input: { ...e.props.input, description } } } : e)
  })

  on('ui.render', { component: 'Spinner' }, ($, e, next) => {
    return next(step.progress ? { ...e, props: { ...e.props, message: step.progress } } : e)
  })

  // The host would fold the summary into "Ran 1 shell command", and a model may ask its questions before it says it.
  on('ui.render', { component: 'ToolGroup' }, ($, e, next) => {
    return next(e.props.calls.some(isClosingStep) ? { ...e, props: { ...e.props, isExpanded: true } } : e)
  })

  // In auto mode, each receipt has a row that names only its sender. Ctrl+O still shows it.
  on('ui.render', { component: 'UserMessage', props: { from: { name: WORKERS_NAME } } }, ($, e, next) => {
    return e.props.isExpanded || !titles.size ? next(e) : $.ui.resolve(e).Box({})
  })
}
