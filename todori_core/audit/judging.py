"""What is left for a reviewer to judge, once code has established all that it can."""

from todori_core.audit.scope import Scopes
from todori_core.audit.state import NOT_SEEN, Case, Evidence, Result, Review
from todori_core.audit.subjects import subject
from todori_core.memory import builds
from todori_core.memory.builds import Build
from todori_core.text import counted, listed, one_line
from todori_core.workers.ticket import AUTHOR, Ticket


def can_pass(case: Case) -> bool:
    """Whether code has found nothing that bars a pass. Only then are its proofs replayed."""
    return not case["faults"] and not case["doubts"]


def shows_nothing(case: Case) -> bool:
    """Whether the ticket has pages, and none of them could be seen. A reviewer could not pass it."""
    is_unseen = any(doubt.startswith(NOT_SEEN) for doubt in case["doubts"])
    return is_unseen and not any(shot["image"] and not shot["doubt"] for shot in case["shots"])


def reasons_to_judge(scopes: Scopes, ticket: Ticket, case: Case) -> list[str]:
    """Why the ticket needs a reviewer. With no reason, the sprint's verdict and the replay cover it."""
    if case["scope"]["source"] != "built":
        return ["the work was done by hand"]
    build = builds.load(scopes.board, ticket.task.number)
    if not build or build.outcome != "built" or not build.passed_wording:
        return ["no verdict of a sprint stands for it"]
    reasons = []
    if build.passed_wording != ticket.fingerprint:
        reasons.append("its wording changed since the sprint's verdict")
    else:
        reasons += _unproved_criteria(ticket, case, build)
    if any(note["author"] != AUTHOR and note["created"] > build.finished for note in ticket.task.comments):
        reasons.append("it got a comment since the sprint's verdict")
    reasons += _changed_files(scopes, ticket, case, build)
    if any(shot["image"] and not shot.get("was_judged") for shot in case["shots"]):
        reasons.append("it has screenshots")
    if case.get("concerns"):
        reasons.append("it breaks a finished story's walk")
    return reasons


def review_from_sprint(case: Case, build: Build) -> Review:
    """The sprint's verdict, in the form of an audit's. The lines that it cites have not changed."""
    evidence = []
    for entry in build.evidence:
        path, _, line = entry["place"].rpartition(":")
        evidence.append(Evidence(criterion=entry["criterion"], path=path, line=int(line)))
    return Review(subject=subject(case), evidence=evidence, findings=[], graded=build.evidence)


def was_judged(result: Result) -> bool:
    """Whether a reviewer of the audit gave the verdict."""
    return result["review"] is not None and bool(result["case"]["to_judge"])


def method_text(result: Result) -> str:
    """What was replayed by code and what was judged by a reviewer, in a sentence or two."""
    case = result["case"]
    sentences = []
    if replayed := case["replayed"]:
        holding = sum(proof["holds"] for proof in replayed)
        proofs = counted(len(replayed), "proof")
        if holding == len(replayed):
            sentences.append(f"Replayed {proofs}.")
        else:
            sentences.append(f"Replayed {proofs}, and {len(replayed) - holding} did not hold.")
    if seen := case.get("seen"):
        sentences.append(f"Walked {_name_criteria(seen)}.")
    if was_judged(result):
        sentences.append(f"Judged by a reviewer: {'; '.join(case['to_judge'])}.")
    elif case["faults"]:
        sentences.append("Code failed it, so no reviewer was paid.")
    elif shows_nothing(case):
        sentences.append("Nothing could be seen, so no reviewer was paid.")
    elif result["outcome"] == "passed":
        sentences.append("Nothing was left to judge.")
    return " ".join(sentences)


def _unproved_criteria(ticket: Ticket, case: Case, build: Build) -> list[str]:
    tests = {entry["criterion"]: entry["test"] for entry in build.evidence if entry["grade"] == "proved"}
    holding = {proof["test"] for proof in case["replayed"] if proof["holds"]}
    seen = {entry["criterion"] for entry in build.evidence if entry["grade"] == "seen"}
    seen.intersection_update(case.get("seen", []))
    never_proved, lapsed = [], []
    for number in range(1, len(ticket.criteria) + 1):
        if number not in tests:
            if number not in seen:
                never_proved.append(number)
        elif tests[number] not in holding and can_pass(case):
            lapsed.append(number)
    reasons = []
    if never_proved:
        reasons.append(f"no test proved {_name_criteria(never_proved)}")
    if lapsed:
        reasons.append(f"the proof of {_name_criteria(lapsed)} did not hold when replayed")
    return reasons


def _name_criteria(numbers: list[int]) -> str:
    noun = "criterion" if len(numbers) == 1 else "criteria"
    return f"{noun} {', '.join(map(str, numbers))}"


def _changed_files(scopes: Scopes, ticket: Ticket, case: Case, build: Build) -> list[str]:
    """The reason, if a file that the verdict rests on differs from what the sprint's reviewer saw."""
    reviewed = build.commits[-1]
    if scopes.git.optional("cat-file", "-e", f"{reviewed}^{{commit}}") is None:
        return ["git no longer has the commit that the sprint's reviewer saw"]
    scope = case["scope"]
    # A person may have amended its commit, or made another that names the ticket.
    commits = {*scope["commits"], *scopes.commits_naming(ticket.task)} - set(build.commits)
    files = {*scope["files"], *scopes.files_of(sorted(commits))}
    for entry in build.evidence:
        files.add(entry["place"].rpartition(":")[0].removeprefix("./"))
    changed = [path for path in scopes.git.changed_paths(reviewed, scope["revision"]) if path in files]
    if not changed:
        return []
    return [f"{one_line(listed(changed, 3), 160)} changed since the sprint's verdict on {reviewed[:7]}"]
