"""Reading a ticket's English for orders. A negation or a mere mention orders nothing."""

import re

MAX_CLAUSE = 1000

# Where a verb is an order: at the start, or after words such as these.
ORDER = r"(?:^\W*|[,:(—–] *|\b(?:and|or|then|also|please|to|should|must|may|can|just|now|so|temporarily) +)"
BECOMES = r"(?:is|are|gets?|(?:should|must|can|may|will|to) be)(?: +(?:all|also|now|marked(?: as)?))*"
_ENDS_OBJECT = (
    "and|or|with|in|from|for|of|to|by|on|when|if|so|is|are|has|have|no|not|none|without|except|needs?|gets?"
    r"|(?:keep|add|writ|updat|fix|run|pass|cover)(?:s|e|es|ing)?"
)
# The words between a verb and the noun of its own object, as in "remove all of the old cart tests".
ADJECTIVES = (
    rf"(?:(?:all|any|both|each|one|two|some) of +)?(?:(?!(?:{_ENDS_OBJECT}) )[^\s,]+ +){{0,5}}[`'\"]?"
)

_NEGATION = re.compile(
    r"\b(not|no(?! longer)|never|none|nothing|nobody|neither|nor|without|cannot|dont|instead of|rather than"
    r"|(avoid|forbid|prevent|refuse|reject)\w*|out of scope|non-goals?|whether"
    r"|(fail|warn|detect|report|flag)s? (if|when))\b|n['’]t\b",
    re.IGNORECASE,
)
_ASIDE = re.compile(r"\b(which|that) (is|are|does|do) ?(not|n['’]t)")
_BULLET = re.compile(r"\s*(?:[-*+•]|\d+[.)])\s+(?:\[.\]\s*)?")


def clauses_of(text: str) -> list[str]:
    """Sentences and list items, less questions and the items under a heading such as "Do not:"."""
    clauses, forbidden = [], False
    unwrapped = re.sub(r"(?<=[\w,]) *+\r?\n *+(?=[a-z])(?!\w+:)", " ", text)
    for line in unwrapped.splitlines():
        bullet = _BULLET.match(line)
        if line.strip() and not bullet:
            is_heading = line.lstrip().startswith("#") or line.rstrip(" *_").endswith(":")
            forbidden = is_heading and bool(_NEGATION.search(line))
        if not (bullet and forbidden):
            plain = " ".join(line[bullet.end() if bullet else 0 :].replace("**", "").split())
            clauses += re.split(r"(?<=[.;!?]) |,? but ", plain)
    return [clause.rstrip(".;!")[:MAX_CLAUSE] for clause in clauses if clause and not clause.endswith("?")]


def affirms(clause: str, *patterns: str) -> bool:
    """Whether one of the patterns is found with no negation in or before it."""
    matches = (re.search(pattern, clause, re.IGNORECASE) for pattern in patterns)
    return any(match and not _NEGATION.search(_ASIDE.sub("", clause[: match.end()])) for match in matches)
