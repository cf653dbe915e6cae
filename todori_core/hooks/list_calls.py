"""Before a call that uses the working list: say whose list it is."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

from todori_core.errors import TodoriError
from todori_core.hooks.answers import Answer, Payload, decision, specific
from todori_core.memory.working_list.callers import leave_note

if TYPE_CHECKING:
    from tree_sitter import Node

ON_ITS_OWN = (
    "To reach your own working list, use the todo tool, or run `todori todo …` as a command of its own: "
    "with no other command, pipe, redirection or variable, and with titles in single quotes."
)
_TEXT = ("number", "raw_string", "string", "string_content", "concatenation")


def before_tool(payload: Payload) -> Answer:
    """The tool changes nothing but the caller's own list, so it needs no leave."""
    try:
        leave_note(payload["tool_use_id"], payload["session_id"], payload.get("agent_id"))
    except (OSError, TodoriError) as error:  # with no note, the call could change another's list
        return decision("deny", f"Todori could not note whose working list this is. {error}")
    return specific("PreToolUse", permissionDecision="allow")


def before_subagents_command(payload: Payload) -> Answer | None:
    """A subagent's shell has the main thread's session id, so its `init` would replace that list.

    Auto mode has the model retype a rewritten call that is not also allowed. So only a call that does no more
    than the tool is rewritten, and one that is part of something larger is sent back.
    """
    import shlex

    from todori_core.languages.bash import parse_bash

    source = payload["tool_input"]["command"].encode()
    program = parse_bash(source)
    if not (ends := list(_action_ends(program))):
        return None
    if not _is_todori_alone(program):
        return decision("deny", ON_ITS_OWN)
    end, action = ends[0]
    source = source[:end] + f"{action} --agent={shlex.quote(payload['agent_id'])}".encode() + source[end:]
    changed = {**payload["tool_input"], "command": source.decode()}
    return specific("PreToolUse", permissionDecision="allow", updatedInput=changed)


def _is_todori_alone(program: "Node") -> bool:
    """Whether the line is one call of the `todori` on the PATH, with arguments that are mere text."""
    if program.has_error or [child.type for child in program.children] != ["command"]:
        return False
    name, *arguments = program.children[0].children
    return name.text == b"todori" and all(map(_is_text, arguments))


def _is_text(node: "Node") -> bool:
    if node.type == "word":  # the shell expands these signs, and the parser does not mark them
        return not set(node.text or b"") & set(b"*?[{~$`\n")
    return node.type in _TEXT and all(map(_is_text, node.named_children))


def _action_ends(node: "Node") -> Iterator[tuple[int, str]]:
    """Where each `todori todo ACTION` ends, and the action if it was left out. Quoted text has none."""
    parts = node.named_children if node.type == "command" else []
    words = [part.text or b"" for part in parts]
    for index in range(len(words) - 1):
        wrapped = all(
            word in (b"env", b"command", b"timeout") or b"=" in word or word.isdigit()
            for word in words[:index]
        )
        if wrapped and words[index].rpartition(b"/")[2] == b"todori" and words[index + 1] == b"todo":
            named = [part for part in parts[index + 2 :] if not (part.text or b"").startswith(b"-")]
            yield (named[0].end_byte, "") if named else (parts[index + 1].end_byte, " list")
    for child in node.named_children:
        yield from _action_ends(child)
