// A response of the model, as the host streams it through the event `turn.step`.

// A response that no model wrote: some text, which may be empty, and one tool call.
export async function* madeUpResponse(step, { text, call }) {
  let index = 0
  if (text) yield { kind: 'text', index: index++, text }
  yield { kind: 'tool', index, id: `toolu_${crypto.randomUUID().replaceAll('-', '')}`, name: call.name }
  yield { kind: 'input', index, json: JSON.stringify(call.input) }
  const ending = { stopReason: 'tool_use', usage: null }
  yield { kind: 'stop', ...ending }
  return { turnId: step.turnId, index: step.index, answer: text, toolUses: [call], ...ending }
}

// Passes a model's response on. If the request fails before any of it has come, this yields and returns nothing.
export async function* responseUnlessFailed(stream, signal) {
  const held = []
  let hasBegun = false
  for await (const chunk of stream) {
    held.push(chunk)
    hasBegun ||= chunk.kind !== 'engine' // those are the envelope, or the error
    if (hasBegun) yield* held.splice(0)
  }
  if (!hasBegun && !signal.aborted) return undefined
  yield* held
  return stream.result
}
