"""The client's prompt in a real terminal, with the screen as its user would see it."""

import os
import time

import pexpect
import pyte

UP, LEFT, TAB, CONTROL_C, CONTROL_D = "\x1b[A", "\x1b[D", "\t", "\x03", "\x04"


class Terminal:
    def __init__(self, connection, home, *arguments, lines=40, **environment):
        self.screen = pyte.Screen(100, lines)
        self.stream = pyte.ByteStream(self.screen)
        settings = os.environ | {"TERM": "xterm", "HOME": str(home), "PAGER": ""} | environment
        self.child = pexpect.spawn(
            "mimsy",
            ["-d", connection.info.dbname, *arguments],
            env=settings,
            dimensions=(lines, 100),
        )
        self.child.delaybeforesend = None

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display).rstrip()

    def wait_for(self, condition):
        deadline = time.monotonic() + 30
        while not condition(self.text):
            assert time.monotonic() < deadline, self.text
            try:
                self.stream.feed(self.child.read_nonblocking(65536, 0.05))
            except pexpect.TIMEOUT:
                continue
        return self.text

    def type(self, keys, until="mimsy>"):
        """Gives the screen once it has changed, and ends with that text."""
        before = self.text
        self.child.send(keys)
        return self.wait_for(lambda text: text != before and text.endswith(until))

    def ready(self):
        self.wait_for(lambda text: text.endswith("mimsy>"))
        return self

    def exit_status(self):
        self.child.expect(pexpect.EOF)
        return self.child.wait()
