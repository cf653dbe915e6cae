"""How the sprint's records of earlier versions become today's."""

from todori_core.board.versioned import Document


def unit_from_version_1(old: Document) -> Document:
    """Version 1 was flat, and was built in the user's checkout. `leftovers.py` fetches its files."""
    at_work = old["left_at"] if old["stage"] == "park" else old["stage"]
    # At an earlier stage, the ledger may hold edits that were made after the verdict.
    passed_commit, passed_wording = old["reviewed"] if at_work == "commit" else ("", "")
    return {
        **{name: old[name] for name in ("task", "title", "owner", "branch", "round", "commit")},
        "stage": old["stage"] if old["stage"] in ("commit", "finish", "park") else "prepare",
        "rules": {"checks": old["checks"], "allowed_dependencies": old["allowed_dependencies"]},
        "route": {name: old[name] for name in ("locations", "files", "agent", "model", "rerouted")},
        "attempt": {
            "base": old["base"],
            "commit": old["carrying"] or old["candidate"],
            "finished": at_work in ("check", "review", "commit"),
            "conflicts": old["conflicts"],
            "feedback": old["feedback"],
        },
        "account": {"changes": old["changes"], "contracts": old["contracts"]},
        "gate": {
            "statuses": old["check_statuses"],
            **{name: old[name] for name in ("still_failing", "unchecked", "message")},
        },
        "review": {
            "passed_commit": passed_commit,
            "passed_wording": passed_wording,
            "remarks": old["notes"],
            "findings": old["findings"],
            "rejected_tree": old["rejected"],
            "overruled": old.get("overruled", []),  # the earliest records lack it
        },
        "parking": {
            "kind": old["parking"],
            "reason": old["reason"],
            "needs": old["new_dependencies"],
            "ref": old["attempt"],
        },
    }
