"""What the system's commands do, and those of languages whose checks Todori does not detect."""

from todori_core.languages.commands import ALWAYS, Commands, Launcher, Usage, each

GENERATOR_SOURCES = ("migrations/*", "migrate/*", "*.po", "*.pot", "*.proto")
SUPPRESSIONS = (r"\bswiftlint: *(disable|todo)|\bnolint|shellcheck disable",)
_LAYOUT = "-o=PATH --output-file=PATH --no-wrap --no-location"

COMMANDS = Commands(
    generators=(
        Usage("msgfmt", "-c -v -f -o=PATH --check --check-format --statistics --verbose --output-file=PATH"),
        Usage(
            "msgmerge",
            f"{_LAYOUT} -U -N -q --update --no-fuzzy-matching --backup=none|off",
            writes="-U --update",
        ),
        Usage("msgattrib", f"{_LAYOUT} --untranslated --translated --only-fuzzy --clear-fuzzy --no-obsolete"),
        Usage(
            "msginit", f"{_LAYOUT} -i=PATH -l=\\w+ --input=PATH --locale=\\w+ --no-translator", writes=ALWAYS
        ),
        Usage("msgunfmt", _LAYOUT),
        Usage("msgcat", _LAYOUT),
    ),
    launchers=(
        Launcher("timeout", "-k= -s= --kill-after= --signal= --foreground --preserve-status", operands=1),
        Launcher("env", "", "-u --unset"),
        Launcher("time", "-p", "-f -o"),
        Launcher("nice", "-n="),
        Launcher("xargs", valued="-a -d -E -I -L -n -P -s"),
        Launcher("sudo", valued="-u -g"),
        Launcher("stdbuf", valued="-i -o -e"),
        Launcher("watch", valued="-n --interval"),
        Launcher("flock", valued="-w", operands=1),
        *(Launcher(start) for start in ("command", "builtin", "exec", "nohup", "setsid", "doas", "busybox")),
    ),
    installers=(
        *each("apt, apt-get, aptitude, dnf, yum, zypper, brew, port, snap", "install, reinstall, remove"),
        *each("apt, apt-get, dnf, yum, brew", "upgrade, update, purge, uninstall"),
        *each("apk", "add, del, upgrade"),
        *each("dart pub, flutter pub", "add, get, upgrade"),
        *each("asdf, mise, nvm, pyenv, pod", "install"),
    ),
    publishers=(
        *each("docker, docker image, docker compose, podman, helm", "push"),
        *each("gh pr", "create, merge, edit, close, reopen, comment, review, ready"),
        *each("gh issue", "create, edit, close, reopen, comment, delete"),
        *each("gh release, gh repo, gh gist", "create, edit, delete, upload, fork"),
        *each("glab mr, glab release, glab issue", "create, merge"),
        *each("fly, flyctl", "deploy"),
        *each("dart pub, flutter pub", "publish"),
    ),
    valued="-o -R --repo -H --host --context",
    variables=(
        r"(LC_ALL|LANG|LANGUAGE|TZ)=(\w[\w.+-]*(/\w+)?)?",
        r"(NO_COLOR|FORCE_COLOR|CI|TERM|COLUMNS)=[\w.-]*",
        r"(GIT_)?PAGER=(cat)?",
    ),
    folder_options={"env": ("-C", "--chdir"), "make": ("-C", "--directory")},
)
