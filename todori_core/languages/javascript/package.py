"""One package.json: its scripts, its dependencies and its package manager."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

from todori_core.languages.javascript.tools import ESLINT
from todori_core.languages.survey import Survey, read_json, up_to_git_root, upwards

_LOCKS = {
    "pnpm-lock.yaml": "pnpm", "pnpm-workspace.yaml": "pnpm", "yarn.lock": "yarn", "bun.lock": "bun",
    "bun.lockb": "bun", "package-lock.json": "npm",
}  # fmt: skip
# Each runs an installed program, and never fetches one.
_EXEC = {"npm": "npx --no -- ", "pnpm": "pnpm exec ", "yarn": "yarn exec -- ", "bun": "bun x --no-install "}
MANAGERS = tuple(_EXEC)


@dataclass(frozen=True)
class Package:
    survey: Survey
    folder: str

    @cached_property
    def manifest(self) -> dict[str, Any]:
        return read_json(self.survey.root / self.folder / "package.json")

    @property
    def scripts(self) -> dict[str, str]:
        return {name: body for name, body in self._table("scripts").items() if isinstance(body, str)}

    @property
    def dependencies(self) -> set[str]:
        return {*self._table("dependencies"), *self._table("devDependencies")}

    @cached_property
    def manager(self) -> str:
        for above in up_to_git_root(self.survey.root, self.folder):
            named = str(Package(self.survey, above).manifest.get("packageManager")).partition("@")[0]
            locks = [
                manager for lock, manager in _LOCKS.items() if (self.survey.root / above / lock).exists()
            ]
            if named in MANAGERS or locks:
                return named if named in MANAGERS else locks[0]
        return "npm"

    def exec_prefix(self, program: str) -> str:
        """What to type before a program. The manager may not find one that is installed elsewhere."""
        if self.survey.which(program, self.folder) and not self.has_above(f"node_modules/.bin/{program}"):
            return "yarn exec " if self.plug_and_play else ""
        modern_yarn = self.manager == "yarn" and (self.plug_and_play or self.has_above(".yarnrc.yml"))
        return "yarn exec " if modern_yarn else _EXEC[self.manager]

    @property
    def plug_and_play(self) -> bool:
        """Yarn keeps no node_modules then, and only it can start a tool."""
        return self.has_above(".pnp.cjs")

    @property
    def has_eslint(self) -> bool:
        configs = (self.survey.named(above, *ESLINT.configs) for above in upwards(self.folder))
        return any(configs) or "eslintConfig" in self.manifest

    def missing(self, program: str = "") -> str:
        """What must be installed before the program can run, and how."""
        install = f"Run{'' if self.folder == '.' else f' in {self.folder}'}: {self.manager} install"
        if not self.survey.which(self.manager, self.folder):
            return f"{self.manager} is not installed, and this project uses it. Install it. {install}"
        if self.plug_and_play:
            return ""
        if program and not self.survey.which(program, self.folder):
            return f"{program} is not installed. {install}"
        return ""

    def has_above(self, name: str) -> bool:
        root = self.survey.root
        return any((root / above / name).exists() for above in up_to_git_root(root, self.folder))

    def _table(self, name: str) -> dict[str, Any]:
        table = self.manifest.get(name)
        return table if isinstance(table, dict) else {}
