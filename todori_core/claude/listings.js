// The architect may use the user's skills and MCP tools. A story that needs none should not pay for their
// descriptions. This file is also the whole hooks module of a worker under `todori run`.

async function isArchitect($, e) {
  if (!e.agentId) return (await $.env.get('TODORI_WORKER')) !== undefined // no other worker gets these listings
  return (await $.agent.list()).some(agent => agent.id === e.agentId && agent.type === 'todori:ae-architect')
}

export function register(on) {
  on('prompt.attachment', { type: 'skill_listing' }, async ($, e, next) => {
    if (!(await isArchitect($, e))) return next(e)
    const names = [...e.text.matchAll(/^- (\S+?)(?:: |$)/gm)].map(entry => entry[1])
    return next({ ...e, text: `Skills for the Skill tool: ${names.join(', ')}` })
  }).catch(($, e, next) => next(e))

  on('prompt.attachment', { type: 'mcp_instructions_delta' }, async ($, e, next) => {
    return (await isArchitect($, e)) ? { text: null } : next(e)
  }).catch(($, e, next) => next(e))
}
