"""A person at the site in Chromium, for the tests and the benchmark."""

import functools
import http.server
import json
import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, TypeVar

from playwright.sync_api import Browser, BrowserContext, ConsoleMessage, sync_playwright

SITE = Path(__file__).parent.parent / "target" / "web"
# Only something that has hung takes so many seconds.
HUNG = 90
# Chromium is to ask nothing of the network by itself, and to draw without a graphics card.
FLAGS = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--disable-sync",
    "--enable-unsafe-swiftshader",
]

T = TypeVar("T")


@contextmanager
def chromium() -> Iterator[Browser]:
    with sync_playwright() as playwright:
        program = shutil.which("chromium") or shutil.which("google-chrome")
        yield playwright.chromium.launch(executable_path=program, args=FLAGS)


class QuietHandler(http.server.SimpleHTTPRequestHandler):
    def log_message(self, format: str, *args: Any) -> None:
        pass


@contextmanager
def served(folder: Path) -> Iterator[str]:
    """The address of `folder` on a plain server, which sends no header of ours."""
    handler = functools.partial(QuietHandler, directory=str(folder))
    with http.server.ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


@dataclass
class Control:
    role: str
    label: str | None
    value: str | None
    enabled: bool
    # Left, top, right and bottom.
    bounds: list[float] | None

    @property
    def name(self) -> str:
        return self.label or self.value or ""

    @property
    def middle(self) -> tuple[float, float]:
        assert self.bounds
        left, top, right, bottom = self.bounds
        return (left + right) / 2, (top + bottom) / 2


class Window:
    """A tab with the site in it. All input is real; only looking goes through the program."""

    def __init__(self, context: BrowserContext, address: str, is_touched: bool = False) -> None:
        self.page = context.new_page()
        self.is_touched = is_touched
        self.errors: list[str] = []
        self.page.on("console", self._note)
        self.page.on("pageerror", lambda error: self.errors.append(str(error)))
        self.page.goto(address)
        self.wait_for_start()

    def _note(self, message: ConsoleMessage) -> None:
        if message.type == "error":
            self.errors.append(message.text)

    def wait_for_start(self) -> None:
        self.page.locator("#cover").wait_for(state="hidden", timeout=HUNG * 1000)
        self.until("a frame", self.controls)

    def reload(self) -> None:
        self.page.reload()
        self.wait_for_start()

    def controls(self) -> list[Control]:
        found = self.page.evaluate("import('./plansza.js').then((program) => program.controls())")
        return [Control(**control) for control in json.loads(found)]

    def names(self) -> list[str]:
        return [control.name for control in self.controls() if control.name]

    def until(self, what: str, look: Callable[[], T | None]) -> T:
        end = time.monotonic() + HUNG
        while not (found := look()):
            assert not self.errors, self.errors
            assert time.monotonic() < end, f"never saw {what} in {self.names()}"
            self.page.wait_for_timeout(30)
        return found

    def expect(self, part: str) -> str:
        """Waits for a name that has this `part`, and gives all of it."""
        return self.until(part, lambda: next((name for name in self.names() if part in name), None))

    def settle(self) -> None:
        """Lets a few frames pass, in which a dialog or a menu finds its size."""
        self.page.evaluate(
            "async () => { for (let n = 0; n < 4; n++) await new Promise(requestAnimationFrame) }"
        )

    def control(self, name: str) -> Control:
        """The last control that can be used and is named so, or else whose name starts so."""

        def look() -> Control | None:
            usable = [one for one in self.controls() if one.enabled and one.role != "Label"]
            named = [one for one in usable if one.label == name]
            named = named or [one for one in usable if (one.label or "").startswith(name)]
            return max(named, key=lambda one: one.middle[1], default=None)

        self.until(name, look)
        self.settle()
        return self.until(name, look)

    def click_at(self, x: float, y: float) -> None:
        if self.is_touched:
            self.page.touchscreen.tap(x, y)
        else:
            self.page.mouse.click(x, y)
        self.settle()

    def click(self, name: str) -> None:
        self.click_at(*self.control(name).middle)

    def press(self, keys: str) -> None:
        self.page.keyboard.press(keys)
        self.settle()

    def fill(self, field: str, text: str) -> None:
        self.click(field)
        self.press("Control+a")
        for line in text.splitlines(keepends=True):
            self.page.keyboard.insert_text(line.rstrip("\n"))
            if line.endswith("\n"):
                self.press("Enter")
        self.settle()

    def pick(self, *files: Path) -> None:
        with self.page.expect_file_chooser() as chooser:
            self.click("Open")
        chooser.value.set_files(files)

    def run(self, generations: int) -> None:
        self.fill("Generations", str(generations))
        self.click("Run so many generations")
