"""Telling set-up trouble from a defect, for a page that is broken."""

from itertools import islice

from todori_core.app.trouble import MEND_START, MISSING_TABLE, SETTINGS_FILE
from todori_core.audit.state import Scope, Shot
from todori_core.audit.ui.shooting import Photographer
from todori_core.audit.ui.sights import cause_of
from todori_core.errors import TodoriError
from todori_core.text import one_line

OTHER_PAGES = 3
_NO_PAGE = "/todori-asks-for-no-page"
_NOT_FOUND = (404, 410)


class Causes:
    """It holds a broken page against pages that its ticket does not name."""

    def __init__(self, photographer: Photographer, shots: list[Shot]) -> None:
        """`shots` are those of all tickets."""
        self.photographer, self.shots = photographer, shots
        self._others: list[Shot] | None = None

    def set_up_trouble(self, shot: Shot, own_routes: list[str], scope: Scope) -> str:
        """What to say in place of the fault, with the mend. Empty if the fault is the ticket's."""
        if shot["status"] in _NOT_FOUND:
            if not self.photographer.site().lacks_only_data(shot["route"]):
                return ""
            return f"has no data to show. Set seed in {SETTINGS_FILE} to a command that puts some in"
        cause = cause_of(shot).removesuffix(".")
        because = f": {cause}" if cause else ""
        is_migrated = self.photographer.app.is_migrated(self.photographer.project.settings.migrate)
        if MISSING_TABLE.search(cause) and not is_migrated:
            return f"{shot['fault']}{because}. Set migrate in {SETTINGS_FILE} to what makes its tables"
        other = self._other_page_like(shot, own_routes)
        if other is None or self._was_broken_by(scope, other):
            return ""
        where = "every other path"
        if other["route"] != _NO_PAGE:
            where = f"{one_line(other['route'], 80)}, which the ticket does not touch"
        return f"{shot['fault']}, like {where}{because}. {MEND_START.removesuffix('.')}"

    def _other_page_like(self, shot: Shot, own_routes: list[str]) -> Shot | None:
        others = self._unclaimed_pages()
        if shot["status"] < 400:  # an application in the browser is as blank where it has no page
            others = [other for other in others if other["route"] != _NO_PAGE]
        broken = [other for other in others if other["fault"] == shot["fault"]]
        # Two tickets may each break a page. That is one failure only if it has one cause.
        if cause_of(shot):
            broken_too = [
                other for other in self.shots if other["route"] not in own_routes and other["fault"]
            ]
        else:
            broken_too = []
        for other in [*broken, *broken_too]:
            if cause_of(other) == cause_of(shot):
                return other
        nothing_works = all(other["fault"] for other in others)
        same_kind = [other for other in broken if _kind_of(other) == _kind_of(shot)]
        return same_kind[0] if same_kind and nothing_works else None

    def _unclaimed_pages(self) -> list[Shot]:
        if self._others is None:
            claimed = {shot["route"].rstrip("/") for shot in self.shots}
            paths = (page.path for page in self.photographer.site().pages())
            chosen = list(islice((path for path in paths if path.rstrip("/") not in claimed), OTHER_PAGES))
            if self.photographer.app.framework == "next":  # one of those may have spoilt the server
                self.photographer.stop()
            self._others = self.photographer.look_at([*dict.fromkeys(chosen), _NO_PAGE])
        return self._others

    def _was_broken_by(self, scope: Scope, other: Shot) -> bool:
        """Whether the ticket does touch that page, as through a layout: its commits are what broke it."""
        if not scope["commits"] or not self._may_show_files_of(scope, other):
            return False
        try:
            after = self.photographer.look_at([other["route"]], scope["commits"][-1])
            before = self.photographer.look_at([other["route"]], scope["base"])
        except TodoriError:  # the application does not start there
            return False
        return after[0]["fault"] == other["fault"] and before[0]["fault"] != other["fault"]

    def _may_show_files_of(self, scope: Scope, other: Shot) -> bool:
        """A server's error must name one of the ticket's templates. Its code may only lack a setting."""
        app = self.photographer.app
        if other["status"] < 400 or (app.framework and not app.templates):
            return True
        site = self.photographer.site()
        templates = [path for path in scope["files"] if path.endswith(app.templates)]
        return any(site.fails_on(site.page(other["route"]), path) for path in templates)


def _kind_of(shot: Shot) -> str:
    """The name of its exception."""
    return cause_of(shot).partition(": ")[0]
