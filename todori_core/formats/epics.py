"""An epic is too large for a sprint, so its stories become units of their own."""

from collections import defaultdict
from collections.abc import Collection

from todori_core.formats.items import OPEN, Document, Stub
from todori_core.text import counted, folded, one_line

MOST_SUBTASKS = 12  # where the file does not say which issues are subtasks, a parent of more is an epic
_LONGEST_TAG = 60  # as in Todoist


def make_stories_units(
    document: Document, *, stories: Collection[str] = (), subtasks: Collection[str] = ()
) -> None:
    """`stories` and `subtasks` are the keys of the items that the file itself declares to be such."""
    by_key = {stub.uuid: stub for stub in document.stubs}
    children: dict[str, list[Stub]] = defaultdict(list)
    for stub in document.stubs:
        if stub.parent and stub.parent != stub.uuid:
            children[stub.parent].append(stub)
    stories_of: dict[str, list[Stub]] = {}
    for key, below in children.items():
        found = [child for child in below if child.uuid not in subtasks]
        if _is_epic(by_key.get(key), found, children) or any(child.uuid in stories for child in found):
            stories_of[key] = found
    # One that has subtasks besides its stories is still a unit to build.
    emptied = {key for key, found in stories_of.items() if found and found == children[key]}
    _pass_on_dependencies(by_key, stories_of, emptied)
    for key, found in stories_of.items():
        for story in found:
            _tie_to_epic(story, by_key.get(key))
    for key in emptied & by_key.keys():
        if by_key[key].values["status"] in OPEN:
            by_key[key].values["status"] = "deferred"
    if count := sum(map(len, stories_of.values())):
        units = counted(count, "story of an epic is a unit", "stories of epics are units")
        document.notes.append(f"{units}, tagged with the epic. An open epic of only stories is deferred.")


def _is_epic(parent: Stub | None, below: list[Stub], children: dict[str, list[Stub]]) -> bool:
    if parent and "epic" in map(folded, parent.values["tags"]):  # its type, or a label
        return True
    return len(below) > MOST_SUBTASKS or any(child.uuid in children for child in below)


def _tie_to_epic(story: Stub, epic: Stub | None) -> None:
    """An epic that is not in the file is known only by what the story's row says of it."""
    name = story.parent or ""
    title = story.values["details"].get("jira", {}).get("parent summary", name)
    if epic:
        title = epic.values["title"]
        name = epic.values["details"].get("source_id", title)
    tag = one_line(title.replace(",", " "), _LONGEST_TAG)
    story.parent = None
    # A sprint groups its stories by their first tag.
    story.values["tags"] = [tag, *(other for other in story.values["tags"] if folded(other) != folded(tag))]
    story.values["details"] = story.values["details"] | {"epic": name}


def _pass_on_dependencies(
    by_key: dict[str, Stub], stories_of: dict[str, list[Stub]], emptied: set[str]
) -> None:
    """Stories wait on what their epic waits on, and what waits on an open epic waits on its stories."""
    within = {key: _stories_within(key, stories_of) for key in stories_of if key in by_key}
    for key, inner in within.items():
        needs = [needed for needed in by_key[key].depends_on if needed not in inner]
        for story in inner.values():
            story.depends_on = (*story.depends_on, *needs)
    never_built = {key for key in emptied & by_key.keys() if by_key[key].values["status"] in OPEN}
    for stub in by_key.values():
        needs = list(stub.depends_on)
        for key in stub.depends_on:
            if key in within and stub.uuid not in within[key] and by_key[key].values["status"] in OPEN:
                needs += [story.uuid for story in within[key].values() if story.values["status"] in OPEN]
        stub.depends_on = tuple(needed for needed in dict.fromkeys(needs) if needed not in never_built)


def _stories_within(epic: str, stories_of: dict[str, list[Stub]]) -> dict[str, Stub]:
    """By their keys. An epic may hold other epics."""
    found: dict[str, Stub] = {}
    pending = list(stories_of[epic])
    while pending:
        story = pending.pop()
        if story.uuid not in found:
            found[story.uuid] = story
            pending += stories_of.get(story.uuid, [])
    return found
