"""A Todoist account in memory: its resources, and the Sync commands that change them.

Shapes and rules follow the API v1 reference and the schemas of Doist's SDKs. Nothing here knows Todori.
"""

import copy
import itertools
import re
from datetime import UTC, datetime, timedelta

ME, COLLEAGUE = "1000001", "1000002"
LIMITS = {"content": 500, "description": 16_383}
BARE_URL = re.compile(r"(?<!\]\()https?://(?:[^\s()]|\(\w*\))*(?:[\w/]|\(\w*\))")
KINDS = ("projects", "sections", "items", "notes")


class Refused(Exception):
    def __init__(self, http_code, tag, code=20, retry_after=2):
        self.body = {"error": tag.replace("_", " ").capitalize(), "error_code": code, "error_tag": tag}
        self.body |= {
            "http_code": http_code,
            "error_extra": {"retry_after": retry_after},
        }  # on final errors too


class Account:
    def __init__(self):
        self.data = {kind: {} for kind in KINDS}
        self.revision, self.changed_at = 0, {}
        self.executed = {}  # the id that each command made, by the command's UUID
        self.user = ME  # who is acting
        self.free_plan = False
        # What the reference leaves open.
        self.replays_mapping = True
        self.children = "follow"  # or "stay" in the old section, or come "loose"
        self.terse = False  # says, and does, no more than the reference promises
        self.bare_deletions = False  # only the id is told
        self.drops_parents = False  # of every new subtask, whatever it names
        self._ids = itertools.count(1)
        self._clock = datetime.now(UTC)
        self.project_add(name="Inbox", inbox_project=True)

    def live(self, kind, **wanted):
        found = [x for x in self.data[kind].values() if not x["is_deleted"] and wanted.items() <= x.items()]
        return sorted(found, key=lambda x: x.get("child_order", 0))

    def get(self, kind, id):
        found = self.data[kind].get(id)
        if found is None or found["is_deleted"]:
            raise Refused(404, f"{kind[:-1].upper()}_NOT_FOUND", 22)
        return found

    def below(self, id):
        return [x for child in self.live("items", parent_id=id) for x in (child, *self.below(child["id"]))]

    def since(self, revision):
        """`None` is a full sync, which holds neither completed nor deleted resources."""
        if revision is not None:
            found = {
                kind: [x for x in self.data[kind].values() if self.changed_at[x["id"]] > revision]
                for kind in KINDS
            }
        else:
            found = {kind: [x for x in self.live(kind) if not x.get("checked")] for kind in KINDS}
            found["notes"] = [x for x in found["notes"] if not self.data["items"][x["item_id"]]["checked"]]
        return {kind: [self.shown(x) for x in found[kind]] for kind in KINDS}

    def shown(self, resource):
        if resource["is_deleted"] and self.bare_deletions:
            return {"id": resource["id"], "is_deleted": True}
        unknown = dict.fromkeys(["order_key", "created_at", "updated_at"] if self.terse else [])
        return copy.deepcopy(resource) | unknown

    def execute(self, command, mapping):
        """Returns the command's entry in `sync_status`."""
        uuid = command["uuid"]
        if uuid in self.executed:
            if self.replays_mapping and "temp_id" in command:
                mapping[command["temp_id"]] = self.executed[uuid]
            return "ok"
        args = {
            name: mapping.get(value, value) if name.endswith("id") else value
            for name, value in command["args"].items()
        }
        try:
            made = getattr(self, command["type"])(**args)
        except Refused as refusal:
            return {x: refusal.body[x] for x in ("error", "error_code")} if self.terse else refusal.body
        self.executed[uuid] = made
        if "temp_id" in command:
            mapping[command["temp_id"]] = made
        return "ok"

    def change(self, resource, **values):
        self.revision += 1
        self.changed_at[resource["id"]] = self.revision
        resource.update(values, updated_at=self._now())

    def project_add(self, name, view_style="list", inbox_project=False, is_shared=False):
        if len(self.live("projects", inbox_project=False)) >= 5 and self.free_plan:
            raise Refused(403, "MAX_PROJECTS_LIMIT_REACHED", 50)
        return self._make(
            "projects", "created_at", name=name, view_style=view_style, inbox_project=inbox_project,
            is_shared=is_shared, description="", color="charcoal", child_order=len(self.data["projects"]),
            parent_id=None, is_collapsed=False, is_favorite=False, is_archived=False, is_frozen=False,
            can_assign_tasks=is_shared, default_order=0,
        )  # fmt: skip

    def project_delete(self, id):
        for resource in [self.get("projects", id), *self.live("items", project_id=id)]:
            self.change(resource, is_deleted=True)

    def section_add(self, name, project_id):
        self.get("projects", project_id)
        count = len(self.live("sections", project_id=project_id))
        if count >= 20:
            raise Refused(403, "MAX_SECTIONS_LIMIT_REACHED", 57)
        return self._make(
            "sections", "added_at", name=name, project_id=project_id, user_id=ME, section_order=count + 1,
            description=None, is_collapsed=False, is_archived=False, archived_at=None,
        )  # fmt: skip

    def section_update(self, id, name):
        self.change(self.get("sections", id), name=name)

    def section_delete(self, id):
        for resource in [self.get("sections", id), *self.live("items", section_id=id)]:
            self.change(resource, is_deleted=True)

    def item_add(self, content, project_id=None, section_id=None, parent_id=None, **values):
        if parent_id and (self.drops_parents or (project_id and self.get("items", parent_id)["section_id"])):
            parent_id = None  # todoist-sdk-typescript#309
        place = self._place(project_id or self.live("projects")[0]["id"], section_id, parent_id)
        self._require_room(place["project_id"])
        if "child_order" in values:
            place |= self._at(values.pop("child_order"))
        labels = values.pop("labels", [])
        if values.pop("auto_parse_labels", False):
            labels += [word[1:] for word in content.split() if word.startswith("@")]
        item = {"description": "", "priority": 1, "due": None, "deadline": None, "duration": None}
        item |= {"responsible_uid": None} | self._checked(content=content, labels=labels, **values) | place
        self._reinstate(parent_id)
        return self._make(
            "items", "added_at", **item, user_id=ME, added_by_uid=self.user, assigned_by_uid=None,
            day_order=-1, is_collapsed=False, checked=False, completed_at=None, note_count=0,
        )  # fmt: skip

    def fetch_page_titles(self, title="A page"):
        """Some time after a write, the service turns each bare URL into a link. Its clients report that."""
        for item in self.live("items"):
            texts = {name: BARE_URL.sub(lambda url: f"[{title}]({url[0]})", item[name]) for name in LIMITS}
            if not texts.items() <= item.items():
                self.change(item, **texts)

    def item_update(self, id, **values):
        self.change(self.get("items", id), **self._checked(**values))

    def item_move(self, id, **target):
        item = self.get("items", id)
        if len(target) != 1 or target.get("parent_id") in [id, *(x["id"] for x in self.below(id))]:
            raise Refused(400, "INVALID_ARGUMENT_VALUE")
        place = self._place(target.get("project_id"), target.get("section_id"), target.get("parent_id"))
        self.change(item, **place)
        if not item["checked"]:
            self._reinstate(item["parent_id"])
        for child in self.below(id):
            if self.children == "follow" or "section_id" not in target:
                self.change(child, project_id=item["project_id"], section_id=item["section_id"])
            elif self.children == "loose" and child["parent_id"] == id:
                self.change(child, parent_id=None)

    def item_complete(self, id):
        item = self.get("items", id)
        if item["content"].startswith("* ") or (self.terse and item["checked"]):
            raise Refused(400, "INVALID_ARGUMENT_VALUE")
        for member in [item, *self.below(id)]:
            if not member["checked"]:
                told = self.changed_at[member["id"]]
                self.change(member, checked=True, completed_at=self._now())
                if self.terse and member is not item:
                    self.changed_at[member["id"]] = told

    def item_close(self, id):
        item = self.get("items", id)
        if item["due"] and item["due"]["is_recurring"]:
            following = datetime.fromisoformat(item["due"]["date"]) + timedelta(days=1)
            self.change(item, due=item["due"] | {"date": f"{following:%F}"})
        else:
            self.item_complete(id)

    def item_uncomplete(self, id):
        if self.get("items", id)["checked"]:
            self._require_room(self.get("items", id)["project_id"])
        self._reinstate(id)

    def item_delete(self, id):
        for member in [self.get("items", id), *self.below(id)]:
            self.change(member, is_deleted=True)

    def note_add(self, item_id, content):
        self.get("items", item_id)
        if len(content) > 15_000:
            raise Refused(400, "INVALID_ARGUMENT_VALUE")
        return self._make(
            "notes", "posted_at", item_id=item_id, content=content, posted_uid=self.user,
            file_attachment=None, uids_to_notify=None, reactions=None,
        )  # fmt: skip

    def note_update(self, id, content):
        self.change(self.get("notes", id), content=content)

    def _reinstate(self, id):
        """A reopened task brings back those above it, and each goes to the end of its list."""
        while id:
            item = self.get("items", id)
            if item["checked"]:
                self.change(item, checked=False, completed_at=None, **self._last())
                for child in self.below(id) if self.terse else ():
                    self.change(child)  # or nothing would ever tell that it was completed along
            id = item["parent_id"]

    def _place(self, project_id, section_id, parent_id):
        if parent_id:
            parent = self.get("items", parent_id)
            project_id, section_id = parent["project_id"], parent["section_id"]
        elif section_id:
            project_id = self.get("sections", section_id)["project_id"]
        self.get("projects", project_id)
        return {"project_id": project_id, "section_id": section_id, "parent_id": parent_id} | self._last()

    def _last(self):
        return self._at(self.revision + 1)

    def _at(self, place):
        return {"child_order": place, "order_key": f"a{place:08}"}

    def _require_room(self, project_id):
        if len(self.live("items", project_id=project_id, checked=False)) >= 300:
            raise Refused(403, "MAX_ITEMS_LIMIT_REACHED", 49)

    def _checked(self, **values):
        known = {*LIMITS, "labels", "priority", "due", "deadline", "duration", "responsible_uid", "order_key"}
        too_long = any(len(values.get(name, "")) > limit for name, limit in LIMITS.items())
        too_long |= any(len(label) > 60 for label in values.get("labels", []))
        if too_long or values.keys() - known or values.get("priority", 1) not in (1, 2, 3, 4):
            raise Refused(400, "INVALID_ARGUMENT_VALUE")
        if not values.get("content", "x").strip():
            raise Refused(400, "ARGUMENT_MISSING", 19)
        return values

    def _make(self, kind, born, **values):
        id = f"6{kind[:4].capitalize()}{next(self._ids):011}"
        resource = self.data[kind][id] = {"id": id, "is_deleted": False}
        self.change(resource, **values)
        resource[born] = resource["updated_at"]
        return id

    def _now(self):
        self._clock += timedelta(milliseconds=1)
        return f"{self._clock:%Y-%m-%dT%H:%M:%S.%fZ}"
