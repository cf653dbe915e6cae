"""Requests to Todoist, each with a time limit and a few retries."""

import functools
import json
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from typing import TYPE_CHECKING, Any, Self, TypeVar

import httpx
import tenacity

from todori_core.errors import TodoriError
from todori_core.text import one_line
from todori_core.todoist import credentials
from todori_core.todoist.deadline import within
from todori_core.todoist.resources import (
    FULL_PROJECT,
    RESOURCE_TYPES,
    Item,
    ItemPage,
    Reply,
    asked_wait,
    without_nulls,
)
from todori_core.todoist.state import FULL

if TYPE_CHECKING:
    from todoist_api_python.api import TodoistAPI

Result = TypeVar("Result")
API = f"{credentials.ORIGIN}/api/v1"
ATTEMPTS = 3
QUICK_SECONDS = 4  # for a read that work is waiting on
PATIENT_SECONDS = 20
LATER = "Changes are kept, and go out with the next sync."
# The SDK fails on a project without these, though Todoist may leave them null.
_PROJECT_DEFAULTS = {
    **dict.fromkeys(("created_at", "updated_at"), "1970-01-01T00:00:00.000000Z"),
    **dict.fromkeys(("is_collapsed", "is_shared", "is_favorite", "is_archived", "can_assign_tasks"), False),
    **dict.fromkeys(("description", "color", "view_style"), ""),
    "order": 0,
}

_certificates = functools.cache(httpx.create_ssl_context)  # slow to load


class Trouble(TodoriError):
    """A request failed. Nothing in it holds the token."""

    def __init__(self, cause: str, next_step: str, status: int = 0, retry_after: float = 0) -> None:
        super().__init__(cause, next_step)
        self.status = status
        self.retry_after = retry_after if self.may_pass else 0  # final errors have one too

    @property
    def may_pass(self) -> bool:
        return self.status in (0, 408, 429) or self.status >= 500

    @property
    def is_timeout(self) -> bool:
        """Ours, or that of Todoist, which gives a request 15 seconds."""
        return self.status in (408, 504, 524)


@contextmanager
def not_yet_linked() -> Iterator[None]:
    """No later sync makes up for what fails in here, so the advice must not promise one."""
    try:
        yield
    except Trouble as trouble:
        if trouble.next_step != LATER:
            raise
        raise TodoriError(trouble.cause, "Run the command again later.") from None


class Client:
    def __init__(self, token: str, *, patient: bool = True) -> None:
        self._token, self._origin = token, credentials.origin()
        self.patient = patient
        self._seconds = PATIENT_SECONDS if patient else QUICK_SECONDS
        self._sdk: TodoistAPI | None = None
        try:
            self._http = httpx.Client(
                headers={"Authorization": f"Bearer {token}"},
                verify=_certificates(),
                timeout=httpx.Timeout(PATIENT_SECONDS, connect=QUICK_SECONDS),
                event_hooks={"request": [self._redirect], "response": [_fill_in_projects]},
            )
        except (ImportError, ValueError, OSError, httpx.InvalidURL):
            raise Trouble("The proxy or certificate settings cannot be used.", LATER) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self._http.close()

    def sync(self, sync_token: str, commands: Sequence[dict[str, Any]] = (), project: str = "") -> Reply:
        """Commands get one try, since by the next they may be stale. A full sync keeps `project`'s tasks."""
        form = {"sync_token": sync_token, "resource_types": json.dumps(RESOURCE_TYPES)}
        if commands:
            form["commands"] = json.dumps(commands, ensure_ascii=False)
        seconds = PATIENT_SECONDS if commands or sync_token == FULL else self._seconds

        def ask() -> Reply:
            data = self._json("POST", "sync", data=form)
            if project and sync_token == FULL and "items" in data:
                data["items"] = [item for item in data["items"] or () if item.get("project_id") == project]
            reply = Reply.model_validate(data)
            if not (reply.sync_token or reply.sync_status):
                raise _unreadable()
            return reply

        return self._call(ask, seconds, attempts=1 if commands else ATTEMPTS)

    def wait_out(self, trouble: Trouble, failures: int) -> None:
        """Pause before another try, or raise the trouble after too many or before too long a pause."""
        seconds = _pause(trouble.retry_after, failures)
        if failures >= ATTEMPTS or seconds >= self._seconds:
            raise trouble
        time.sleep(seconds)

    def completed(self, project: str, since: datetime, until: datetime) -> Iterator[Item]:
        """The SDK cannot ask for one project's, and leaves out fields that the mirror needs."""
        query = {"project_id": project, "limit": "200"}
        query |= {"since": f"{since:%Y-%m-%dT%H:%M:%SZ}", "until": f"{until:%Y-%m-%dT%H:%M:%SZ}"}
        path = "tasks/completed/by_completion_date"
        while True:
            page = self._call(lambda: ItemPage.model_validate(self._json("GET", path, params=query)))
            yield from (item.model_copy(update={"checked": True}) for item in page.items)
            if page.next_cursor in (None, query.get("cursor")):
                return
            query["cursor"] = str(page.next_cursor)

    def item(self, item: str) -> Item:
        return self._call(lambda: Item.model_validate(self._json("GET", f"tasks/{item}")))

    def with_sdk(self, call: Callable[["TodoistAPI"], Result], *, repeatable: bool = True) -> Result:
        from dataclass_wizard.errors import JSONWizardError
        from todoist_api_python.api import TodoistAPI

        api = self._sdk = self._sdk or TodoistAPI(self._token, client=self._http)
        try:
            return self._call(lambda: call(api), attempts=ATTEMPTS if repeatable else 1)
        except JSONWizardError:
            raise _unreadable() from None

    def _json(self, method: str, path: str, **options: Any) -> Any:
        return self._http.request(method, f"{API}/{path}", **options).raise_for_status().json()

    def _redirect(self, request: httpx.Request) -> None:
        request.url = httpx.URL(self._origin + request.url.raw_path.decode())
        request.headers["Host"] = request.url.netloc.decode()

    def _call(self, call: Callable[[], Result], seconds: float = 0, attempts: int = 0) -> Result:
        seconds = seconds or self._seconds
        deadline = time.monotonic() + seconds

        def pause(state: tenacity.RetryCallState) -> float:
            error = state.outcome and state.outcome.exception()
            return _pause(getattr(error, "retry_after", 0), state.attempt_number)

        retrying = tenacity.Retrying(
            retry=tenacity.retry_if_exception(lambda error: isinstance(error, Trouble) and error.may_pass),
            wait=pause,
            stop=tenacity.stop_after_attempt(attempts or ATTEMPTS)
            | tenacity.stop_before_delay(min(seconds, self._seconds)),
            reraise=True,
        )
        return retrying(lambda: self._once(call, deadline - time.monotonic()))

    def _once(self, call: Callable[[], Result], seconds: float) -> Result:
        try:
            return within(seconds, call)
        except (TimeoutError, httpx.TimeoutException):
            raise Trouble("Todoist did not answer in time.", LATER, 408) from None
        except httpx.HTTPStatusError as error:
            raise self._explain(error.response) from None
        except httpx.HTTPError:
            host = httpx.URL(self._origin).host
            raise Trouble(
                f"Todoist cannot be reached (offline, or a sandbox blocks {host}).", LATER
            ) from None
        except (ValueError, TypeError):
            raise _unreadable() from None

    def _explain(self, response: httpx.Response) -> Trouble:
        status, body = response.status_code, {}
        with suppress(ValueError, TypeError):
            body = dict(response.json())
        said = one_line(str(body.get("error", response.reason_phrase)).replace(self._token, "…"), 100)
        if status == 401:
            return Trouble("Todoist does not accept the token.", credentials.HOW_TO_LOG_IN, status)
        wait = asked_wait(body.get("error_extra"), response.headers.get("Retry-After"))
        if status == 429:
            wait = wait or 1
            return Trouble(f"Todoist's rate limit is reached, for about {wait:.0f} s.", LATER, status, wait)
        if body.get("error_tag") == "MAX_ITEMS_LIMIT_REACHED":
            return Trouble("Todoist refused a task.", FULL_PROJECT, status)
        if status == 403:
            advice = "Check your access to the project, and your plan's limits (5 projects on the free plan)."
            return Trouble(f"Todoist refused (403: {said}).", advice, status)
        return Trouble(f"Todoist failed ({status}: {said}).", LATER, status, wait)


def _pause(retry_after: float, failures: int) -> float:
    return max(retry_after, 0.15 * failures**2)


def _fill_in_projects(response: httpx.Response) -> None:
    def filled(data: dict[str, Any]) -> Any:
        return _PROJECT_DEFAULTS | without_nulls(data) if "name" in data else data

    if "/api/v1/projects" in response.url.path:
        response.json = functools.partial(response.json, object_hook=filled)  # type: ignore[method-assign]


def _unreadable() -> Trouble:
    return Trouble("Todoist's answer could not be read. Is a Wi-Fi login page in the way?", LATER, 200)
