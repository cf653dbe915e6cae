"""Markdown, and plain text read as Markdown."""

import html
import re
from collections.abc import Iterator

from markdown_it import MarkdownIt
from markdown_it.rules_block.table import escapedSplit
from markdown_it.token import Token
from markdown_it.tree import SyntaxTreeNode

from todori_core.planning.spec import plain_text
from todori_core.planning.spec.blocks import Block, Sections
from todori_core.planning.spec.gherkin import read_gherkin
from todori_core.planning.spec.labels import split_label
from todori_core.planning.spec.tables import Row, table_blocks

_FRONT_MATTER = re.compile(r"---\n(\w+:.*?)\n---(?=\n|$)", re.S)
_LISTS = ("bullet_list", "ordered_list")


def read_markdown(text: str) -> list[Block]:
    front: list[Block] = []
    if found := _FRONT_MATTER.match(text):
        front.append(Block("code", found[1], 1, found[0].count("\n") + 1))
        text = "\n" * found[0].count("\n") + text[found.end() :]
    lines = plain_text.as_markdown(text.split("\n"))
    is_plain = not any(line.startswith("##") for line in lines)
    titles = plain_text.numbered_titles(lines) if is_plain else {}
    for line in titles:
        lines[line - 1] = f"# {lines[line - 1]}"
    nodes = _parse(lines)
    sections = Sections()
    for index, node in enumerate(nodes):
        precedes_list = index + 1 < len(nodes) and nodes[index + 1].type in _LISTS
        for block in _top_blocks(node, may_be_title=is_plain or precedes_list):
            if block.line in titles:
                block.level = titles[block.line]
                block.kind = "paragraph"  # it may as well be a numbered requirement with its details
            sections.add(block)
        if sections.open and sections.open[-1].level == plain_text.LEAD_IN and sections.open[-1].children:
            sections.open.pop()
    return front + sections.top


def _parse(lines: list[str]) -> list[SyntaxTreeNode]:
    """The top-level nodes. A fence around Markdown, or one left open, would hide the structure inside it."""
    # Indented text is prose here: plain specs indent freely, and code comes in fences.
    parser = MarkdownIt("commonmark").enable(["table", "strikethrough"]).disable("code")
    tokens = parser.parse("\n".join(lines))
    last = tokens[-1] if tokens else None
    if last and last.type == "fence" and last.map:
        start, end = last.map
        is_closed = end - start > 1 and lines[end - 1].strip().startswith(last.markup)
        if not is_closed or last.info.strip() in ("markdown", "md"):
            lines[start] = ""
            if is_closed:
                lines[end - 1] = ""
            tokens = parser.parse("\n".join(lines))
    for token in tokens:
        if token.type == "tr_open" and token.map:
            token.meta["source"] = lines[token.map[0]]
    return SyntaxTreeNode(tokens).children


def _top_blocks(node: SyntaxTreeNode, *, may_be_title: bool) -> list[Block]:
    line, end_line = _span(node)
    if node.type == "heading" and not _is_struck(node):
        return [Block("heading", " ".join(_lines(node)), line, end_line, level=int(node.tag[1]))]
    if node.type == "heading":
        return [Block("struck", _source(node), line, end_line, level=int(node.tag[1]))]
    if node.type == "paragraph" and not _is_struck(node) and not _is_link_within(node):
        is_bold = [token.type for token in _tokens(node)] == ["strong_open", "text", "strong_close"]
        blocks = plain_text.paragraph_blocks(_lines(node), line, may_be_title=may_be_title or is_bold)
        return _ending_at(end_line, blocks)
    return list(_blocks(node))


def _blocks(node: SyntaxTreeNode) -> Iterator[Block]:
    line, end_line = _span(node)
    if node.type in ("paragraph", "heading") and _is_struck(node):
        yield Block("struck", _source(node), line, end_line)
    elif node.type in ("paragraph", "heading"):
        for block in _ending_at(end_line, plain_text.item_blocks(_lines(node), line)):
            block.is_link = _is_link_within(node)
            yield block
    elif node.type in _LISTS:
        yield from _items(node)
    elif node.type == "table":
        yield from _table(node)
    elif node.type == "fence" and node.info.strip().lower() in ("gherkin", "feature", "cucumber"):
        for block in read_gherkin(node.content, line + 1):
            block.level = 0
            yield block
    elif node.type == "fence":
        yield Block("code", node.content, line, end_line)
    elif node.type == "html_block":
        yield from _html_blocks(node.content, line)
    else:
        for child in node.children:
            yield from _blocks(child)


def _html_blocks(source: str, line: int) -> Iterator[Block]:
    """One for each row, item or paragraph. A comment stays whole."""
    if source.lstrip().startswith("<!--"):
        yield Block("code", source, line, line + source.rstrip().count("\n"))
        return
    for part in re.split(r"(?i)(?=<(?:tr|li|p|h[1-6])\b)", source):
        words = html.unescape(re.sub(r"</?\w[^<>]*>", " ", part))
        yield Block("html", words, line, line + part.rstrip().count("\n"))
        line += part.count("\n")


def _items(node: SyntaxTreeNode) -> Iterator[Block]:
    for index, item in enumerate(node.children):
        inner = [block for child in item.children for block in _blocks(child)]
        if not inner:
            continue
        first = inner[0]
        first.children += inner[1:]
        if first.kind == "paragraph":
            first.kind = "item"
        if item.info and item.info == node.children[0].info:
            first.number = str(int(item.info) + index)  # a list may number every item 1
        elif item.info:
            first.number = str(int(item.info))
        yield first


def _table(node: SyntaxTreeNode) -> list[Block]:
    rows: list[Row] = []
    struck = []
    for row in (row for part in node.children for row in part.children):
        longest = max(row.children, key=lambda cell: len(_source(cell)))
        if rows and _is_struck(longest):
            struck.append(Block("struck", " ".join(map(_source, row.children)), *_span(row)))
        else:
            rows.append(Row(_cells(row), *_span(row)))
    blocks = table_blocks(rows[0], rows[1:])
    siblings = blocks[0].children if blocks and blocks[0].kind == "header" else blocks
    siblings += struck
    siblings.sort(key=lambda block: block.line)
    return blocks


def _cells(row: SyntaxTreeNode) -> list[str]:
    """Markdown drops the cells past the header's, which a bar in a text makes."""
    cells = [" ".join(_lines(cell)) for cell in row.children]
    written = escapedSplit(row.meta["source"].lstrip("> \t").removeprefix("|"))
    dropped = [cell.strip() for cell in written[len(cells) :] if cell.strip()]
    if not dropped:
        return cells
    # The columns have shifted, so none of this is put where it would pass for a status.
    return [""] * len(cells) + cells + dropped


def _ending_at(end_line: int, blocks: list[Block]) -> list[Block]:
    """A line break inside a code span or a tag is not among the lines that the blocks were made from."""
    for block in blocks:
        block.line, block.end_line = min(block.line, end_line), min(block.end_line, end_line)
    if blocks:
        blocks[-1].end_line = end_line
    return blocks


def _span(node: SyntaxTreeNode) -> tuple[int, int]:
    start, end = node.map or (0, 0)
    return start + 1, end


def _source(node: SyntaxTreeNode) -> str:
    return node.children[0].content if node.children else ""


def _tokens(node: SyntaxTreeNode) -> list[Token]:
    inline = node.children[0].token if node.children else None
    if not inline or not inline.children:
        return []
    return [token for token in inline.children if token.type != "text" or token.content]


def _is_link_within(node: SyntaxTreeNode) -> bool:
    return any(str(token.attrs.get("href")).startswith("#") for token in _tokens(node)[:2])


def _is_struck(node: SyntaxTreeNode) -> bool:
    """Whether nothing is left of it but a label or a tick box."""
    if not any(token.type == "s_open" for token in _tokens(node)):
        return False
    return not any(map(str.isalnum, split_label(" ".join(_lines(node))).words))


def _lines(node: SyntaxTreeNode) -> list[str]:
    """The node's words. What is struck through has been withdrawn."""
    text, struck = "", 0
    for token in _tokens(node):
        struck += {"s_open": 1, "s_close": -1}.get(token.type, 0)
        if token.type in ("softbreak", "hardbreak"):
            text += "\n"
        elif token.type == "html_inline" and re.match(r"<(br\b|/|!--)", token.content, re.I):
            text += " "
        elif token.type == "image":
            text += token.content or str(token.attrs["src"])[:100]
        elif not struck:
            text += token.content
    return [" ".join(line.split()) for line in text.split("\n")]
