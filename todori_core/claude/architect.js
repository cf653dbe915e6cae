// The architect may use the user's skills and MCP tools. A story that needs none should not pay for their
// descriptions, and no skill may lead past the guard.

export const ARCHITECT = 'todori:ae-architect'
const UNGUARDED = { deny: "A skill that Todori's architect has forked may use no tool. Answer from what you know." }

let skillsInUse = 0 // by an architect

async function isArchitect($, e) {
  if (!e.agentId) return (await $.env.get('TODORI_WORKER')) === ARCHITECT
  return (await $.agent.list()).some(agent => agent.id === e.agentId && agent.type === ARCHITECT)
}

async function isForkOfArchitect($, e) {
  if (!e.agentId) return false
  if ((await $.env.get('TODORI_WORKER')) !== undefined) return true
  const agent = (await $.agent.list()).find(each => each.id === e.agentId)
  return agent ? Boolean(agent.parentId) && isArchitect($, { agentId: agent.parentId }) : skillsInUse > 0
}

export function register(on) {
  // A skill can run in an agent of its own, which the guard does not know for a worker.
  on('tool.call', { tool: /./ }, async ($, e, next) => {
    if (await isForkOfArchitect($, e)) return UNGUARDED
    if (e.tool !== 'Skill' || !(await isArchitect($, e))) return next(e)
    skillsInUse += 1
    try {
      return await next(e)
    } finally {
      skillsInUse -= 1
    }
  }).catch(($, e, next) => next(e))

  on('prompt.attachment', { type: 'skill_listing' }, async ($, e, next) => {
    if (!(await isArchitect($, e))) return next(e)
    const names = [...e.text.matchAll(/^- (\S+?)(?:: |$)/gm)].map(entry => entry[1])
    return next({ ...e, text: `Skills for the Skill tool: ${names.join(', ')}` })
  }).catch(($, e, next) => next(e))
}
