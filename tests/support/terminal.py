"""A program in a real terminal: tmux, on a socket of its own."""

import re
import subprocess
import time

import psutil

from tests.support.running import kill_all
from tests.support.tools import program


class Terminal:
    def __init__(self, command, socket, *, cwd, env, check=lambda: None, size=(160, 60)):
        """`check` is called during every wait, and ends it by raising."""
        self._client = [program("tmux"), "-u", "-f", "/dev/null", "-S", socket]
        self._env = env
        self._check = check
        self._tmux(
            "start-server", ";", "set-option", "-g", "remain-on-exit", "on", ";",
            # Through `env`, even a command of one word is run with no shell.
            "new-session", "-d", "-x", size[0], "-y", size[1], "-c", cwd, "env", *command,
        )  # fmt: skip
        self._server = psutil.Process(int(self._tmux("display-message", "-p", "#{pid}")))

    def screen(self, *, history=False):
        return self._tmux("capture-pane", "-p", "-J", *(["-S", "-"] if history else []))

    def type(self, text):
        """Type text, without Enter."""
        self._tmux("load-buffer", "-", ";", "paste-buffer", "-d", "-r", input=text)

    def press(self, *keys):
        """Keys by tmux's names: Enter, Escape, Down, C-c."""
        self._tmux("send-keys", *keys)

    def submit(self, text):
        """Type one line and send it."""
        before = self.screen()
        self.type(text)
        # An Enter that arrives with the text is taken for part of a paste.
        self.wait_until(lambda: (screen := self.screen()) != before and text[-20:].strip() in screen)
        time.sleep(0.2)
        self.press("Enter")

    def wait_for(self, expected, timeout=60):
        """Wait until the screen shows a text or a compiled pattern, and return the screen."""
        pattern = re.compile(re.escape(expected)) if isinstance(expected, str) else expected

        def shown():
            screen = self.screen()
            return screen if pattern.search(screen) else None

        return self.wait_until(shown, timeout, repr(expected))

    def accept(self, question, timeout=60):
        """Wait for a dialog that shows this text, and take its first choice."""
        self.wait_for(question, timeout)
        deadline = time.monotonic() + timeout
        while question in self.screen():  # a dialog ignores the keys of its first moments
            assert time.monotonic() < deadline, f"The dialog stays:\n{self.screen()}"
            self.press("Enter")
            time.sleep(0.5)

    def decline(self, question, timeout=60):
        """Wait for a dialog that shows this text, and dismiss it."""
        self.wait_for(question, timeout)
        deadline = time.monotonic() + timeout
        while question in self.screen():  # a dialog ignores the keys of its first moments
            assert time.monotonic() < deadline, f"The dialog stays:\n{self.screen()}"
            self.press("Escape")
            # An Escape too many would be read with the next letters that are typed, as one key.
            answered_by = time.monotonic() + 3
            while question in self.screen() and time.monotonic() < answered_by:
                time.sleep(0.05)

    def wait_until(self, condition, timeout=60, description="a condition"):
        deadline = time.monotonic() + timeout
        while not (value := condition()):
            self._check()
            assert time.monotonic() < deadline, f"Waited {timeout} s for {description}:\n{self.screen()}"
            time.sleep(0.05)
        return value

    def close(self):
        """End the program as a crash would, with all that it started."""
        kill_all(self._server)

    def _tmux(self, *arguments, input=""):
        command = [str(part) for part in (*self._client, *arguments)]
        result = subprocess.run(command, env=self._env, input=input, capture_output=True, encoding="utf-8")
        assert result.returncode == 0, result.stderr
        return result.stdout
