"""The dependencies that a mix.exs declares, as far as it can be read without running it."""

from collections.abc import Iterator

from tree_sitter import Node

from todori_core.languages.dependencies import Dependency
from todori_core.languages.elixir.source import arguments_of, calls_of, keywords_among, parse_elixir
from todori_core.languages.syntax import field_text, text_of, tokens_of, walk

_SOURCES = ("git", "github", "path", "repo", "organization")


def read_mix_file(text: str) -> Iterator[Dependency]:
    for name, options, entry in _entries(text):
        sources = [text_of(options[key]).strip('"') for key in _SOURCES if key in options]
        package = text_of(options.get("hex")).strip(':"') or name
        yield Dependency(
            "" if "in_umbrella" in options else package, " ".join(sources), " ".join(tokens_of(entry))
        )


def fetched_packages(text: str, environment: str) -> list[str]:
    """The names of those that `mix deps.get` brings for this environment. None if the file cannot be read."""
    try:
        entries = list(_entries(text))
    except ValueError:
        return []
    return [
        name
        for name, options, _ in entries
        if options.keys().isdisjoint(("path", "in_umbrella"))
        and ("only" not in options or f":{environment}" in tokens_of(options["only"]))
    ]


def _entries(text: str) -> Iterator[tuple[str, dict[str, Node], Node]]:
    """Each tuple such as `{:jason, "~> 1.4"}`, with its name and options. Raises ValueError."""
    root = parse_elixir(text.encode())
    if root.has_error:
        raise ValueError("it does not parse")
    for node in _reached_from_deps(root):
        parts = [part for part in node.named_children if part.type != "comment"]
        if node.type != "tuple" or len(parts) < 2 or parts[0].type != "atom":
            continue
        if node.parent and node.parent.type == "pair":  # an option's value, as in `env: {:a, :b}`
            continue
        options = parts[-1].named_children if parts[-1].type == "list" else parts[-1:]
        yield text_of(parts[0])[1:], keywords_among(options), node


def _reached_from_deps(root: Node) -> Iterator[Node]:
    """The code of the project's `deps:`, and of the functions and attributes that it names, at any depth."""
    named: dict[str, list[Node]] = {}
    for function in calls_of(root, "def", "defp"):
        for head in arguments_of(function)[:1]:
            named.setdefault(tokens_of(head)[0], []).append(function)
    for node in walk(root):
        if node.type == "unary_operator" and text_of(node).startswith("@"):
            named.setdefault(field_text(node.children[-1], "target"), []).append(node)
        elif node.type == "binary_operator" and field_text(node, "operator") == "=":
            named.setdefault(field_text(node, "left"), []).append(node)
    waiting = [found for node in walk(root) if (found := keywords_among([node]).get("deps"))]
    while waiting:
        for node in walk(waiting.pop()):
            yield node
            if node.type == "identifier":
                waiting += named.pop(text_of(node), [])
