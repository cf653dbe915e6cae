// The user's permission rules name paths in their own checkout. They must hold for a workbench's copies too.

import { workers } from './workers.js'

const FILE_TOOLS = /^(Read|Grep|Glob|Write|Edit|Bash)$/
const WRITING_TOOLS = ['Write', 'Edit']
const GLOB_SIGNS = /[\s,{}[\]*\\]/g
const ABSOLUTE = /^([/\\~]|[A-Za-z]:)/
const UNJUDGED = { deny: "Todori could not check this call against the user's permission rules." }

// Git's root, which is above the folder of a project that has a prefix.
function topOf(folder, prefix = '') {
  return folder.slice(0, folder.length - prefix.length)
}

function withUsersPaths({ workbench, checkout, prefix }, text) {
  return text.replaceAll(topOf(workbench, prefix), () => topOf(checkout, prefix))
}

function inCheckout(worker, path) {
  return ABSOLUTE.test(path) ? withUsersPaths(worker, path) : `${worker.checkout}/${path}`
}

// The main thread may have no Grep or Glob to ask about, and rules for Read cover those too.
function asCallInCheckout(worker, call) {
  if (call.tool === 'Bash') {
    return { tool: 'Bash', input: { command: withUsersPaths(worker, call.command) } }
  }
  const file_path = inCheckout(worker, call.file_path ?? call.path ?? '.')
  if (WRITING_TOOLS.includes(call.tool)) return { tool: 'Write', input: { file_path, content: '' } }
  return { tool: 'Read', input: { file_path } }
}

async function ruleAgainst($, worker, call) {
  const { decision, rule } = await $.tool.check(asCallInCheckout(worker, call))
  // A rule that asks about a command does so on the workbench too, where the user can approve it afterwards.
  return decision === 'deny' || (decision === 'ask' && call.tool !== 'Bash') ? rule : undefined
}

async function forbidsSomeReading($) {
  const { permissions } = await $.settings.read()
  return (permissions?.deny ?? []).some(rule => rule.startsWith('Read('))
}

// The same search, without the files that may not be read. A first search finds out which those are.
async function withoutForbiddenFiles($, worker, search, next) {
  const { result } = await next({ ...search, output_mode: 'files_with_matches', head_limit: 0, offset: 0 })
  const globs = search.glob ? [search.glob] : []
  for (const file_path of result?.filenames ?? []) {
    if (await ruleAgainst($, worker, { tool: 'Read', file_path })) {
      globs.push(`!**/${file_path.replace(`${worker.workbench}/`, '').replace(GLOB_SIGNS, '?')}`)
    }
  }
  return globs.length ? { ...search, glob: globs.join(' ') } : search
}

export function register(on) {
  on('tool.call', { tool: FILE_TOOLS }, async ($, e, next) => {
    const worker = workers.get(e.agentId)
    if (!worker?.workbench) return next(e)
    const rule = await ruleAgainst($, worker, e)
    if (rule) return { deny: `The user's permission rule ${rule} forbids this.` }
    const mustFilter = e.tool === 'Grep' && (await forbidsSomeReading($))
    return next(mustFilter ? await withoutForbiddenFiles($, worker, e, next) : e)
  }).catch(($, e, next) => (workers.has(e.agentId) ? UNJUDGED : next(e)))
}
