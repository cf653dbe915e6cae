"""What differs between machines: where things are, and Windows. Hooks import it, so it uses no pathlib."""

import os
import sys
from io import BufferedWriter

# The folder that holds `todori_core`: the plugin's root, or site-packages.
INSTALLED_IN = os.path.dirname(os.path.dirname(os.path.dirname(os.path.abspath(__file__))))


def config_folder() -> str:
    """Claude Code's."""
    return os.path.abspath(os.path.expanduser(os.environ.get("CLAUDE_CONFIG_DIR") or "~/.claude"))


def move_log_path() -> str:
    return os.path.join(config_folder(), ".ae-sprint-state.json")


def cache_folder() -> str:
    """Todori's, by the same rule as in bin/launcher/environment.sh."""
    cache = os.environ.get("XDG_CACHE_HOME", "")
    return os.path.join(cache if os.path.isabs(cache) else os.path.expanduser("~/.cache"), "todori")


def boards_folder() -> str:
    """Where copies of boards outlive their repositories."""
    import platformdirs

    return os.path.join(platformdirs.user_data_dir("todori", appauthor=False), "boards")


if sys.platform == "win32":

    def user_id() -> int:
        """Windows gives this as the owner of every file. Its temporary folder is the user's own."""
        return 0

    def is_private(found: os.stat_result) -> bool:
        return True

    def session_of(process: int) -> int:
        return -1

    def kill_group(leader: int) -> None:
        """There is none."""

    def try_to_lock(file: BufferedWriter) -> bool:
        import portalocker

        try:
            portalocker.lock(file, portalocker.LOCK_EX | portalocker.LOCK_NB)
        except portalocker.LockException:
            return False
        return True

    def unlock(file: BufferedWriter) -> None:
        import portalocker

        portalocker.unlock(file)

    def launchable(command: list[str] | str, variables: dict[str, str]) -> tuple[list[str], dict[str, str]]:
        """A script goes to Git's bash in a variable, since the two quote a command line differently."""
        import shutil

        if isinstance(command, list):  # only a search finds npm.cmd
            program = shutil.which(command[0], path=variables.get("PATH")) or command[0]
            return [program, *command[1:]], variables
        beside_git = os.path.join(shutil.which("git") or "", "..", "..", "bin", "sh.exe")
        shell = shutil.which("sh") or os.path.abspath(beside_git)
        return [shell, "-c", 'eval "$TODORI_SCRIPT"'], {**variables, "TODORI_SCRIPT": command}

else:
    user_id = os.getuid
    session_of = os.getsid

    def is_private(found: os.stat_result) -> bool:
        return found.st_uid == user_id() and not found.st_mode & 0o077

    def kill_group(leader: int) -> None:
        import signal

        os.killpg(leader, signal.SIGKILL)

    def try_to_lock(file: BufferedWriter) -> bool:
        """As portalocker does it here, which takes a tenth of a step's time to import."""
        import fcntl

        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
        return True

    def unlock(file: BufferedWriter) -> None:
        import fcntl

        fcntl.flock(file, fcntl.LOCK_UN)

    def launchable(command: list[str] | str, variables: dict[str, str]) -> tuple[list[str], dict[str, str]]:
        """The arguments and environment that start a command, a string through the shell."""
        return ["/bin/sh", "-c", command] if isinstance(command, str) else command, variables
