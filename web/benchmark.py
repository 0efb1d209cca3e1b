"""The site in Chromium, beside our own program on one thread, and beside LifeViewer.

    python web/benchmark.py [speed] [frames] [--program PLANSZA] [--data FOLDER] [--lifeviewer JS]

It needs the site from `web/build`, a release of the program, and Golly's patterns. JS is LifeViewer's
sources joined in its own order, without the wrapper that hides their names.
"""

import argparse
import functools
import json
import statistics
import subprocess
import tempfile
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

from playwright.sync_api import Browser
from window import SITE, Window, chromium, served

RUNS = 5
SOUP_GENERATIONS = 10_000
WATCHED_SECONDS = 6

TIME_RUN = """async ([name, generations]) => {
    const [files, program] = await Promise.all([import('./files.js'), import('./plansza.js')]);
    files.writeFile(name, new Uint8Array(await document.querySelector('#given').files[0].arrayBuffer()));
    return new Promise((done) => program.timeRun(name, generations, (...result) => done(result)));
}"""
# Its engine alone, with nothing drawn and no history kept.
TIME_LIFEVIEWER = """(generations) => {
    const view = Controller.viewers[0][1];
    const engine = view.engine;
    const started = performance.now();
    while (engine.counter < generations) {
        engine.nextGeneration(true);
        view.checkGridSize(view, engine.zoomBox);
    }
    return [(performance.now() - started) / 1000, String(engine.population)];
}"""
# The time from each frame to the next, and the longest that our scripts kept the page's thread.
WATCH_FRAMES = """(seconds) => new Promise((done) => {
    const gaps = [];
    let longest = 0;
    const observer = new PerformanceObserver((list) => {
        for (const frame of list.getEntries())
            for (const script of frame.scripts) longest = Math.max(longest, script.duration);
    });
    observer.observe({type: 'long-animation-frame'});
    const started = performance.now();
    let last = started;
    const note = () => {
        gaps.push(performance.now() - last);
        last = performance.now();
        if (last - started < 1000 * seconds) requestAnimationFrame(note);
        else done([gaps, longest]);
    };
    requestAnimationFrame(note);
})"""


@dataclass
class Case:
    file: Path
    generations: int


@dataclass
class Timing:
    seconds: float
    population: str


def median(measure: Callable[[], Timing]) -> Timing:
    timings = [measure() for _ in range(RUNS)]
    return Timing(statistics.median(one.seconds for one in timings), timings[0].population)


def hashlife_suite(golly: Path, data: Path) -> list[Case]:
    """That of `benches/peers`."""
    return [
        Case(golly / "Life/Methuselahs/lidka-predecessor.rle", 1 << 15),
        Case(golly / "HashLife/metapixel-galaxy.mc.gz", 1 << 18),
        Case(golly / "Life/Signal-Circuitry/Turing-Machine-3-state.rle", 1 << 16),
        Case(golly / "HashLife/metacatacryst.mc", 1 << 26),
        Case(golly / "HashLife/unlimited-novelty.mc", 1 << 17),
        Case(golly / "HashLife/gotts-dots.mc", 1 << 27),
        Case(data / "life/gemini.mc.gz", 1 << 13),
        Case(data / "life/pi.mc.gz", 1 << 27),
    ]


def natively(program: str, case: Case) -> Timing:
    flags = ["-g", str(case.generations), "--threads", "1", "--json"]
    started = time.perf_counter()
    output = subprocess.check_output([program, "life", "run", str(case.file), *flags])
    return Timing(time.perf_counter() - started, json.loads(output)["population"])


def in_the_page(window: Window, case: Case) -> Timing:
    window.page.set_input_files("#given", case.file)
    return Timing(*window.page.evaluate(TIME_RUN, [f"/files/{case.file.name}", case.generations]))


def in_lifeviewer(browser: Browser, script: Path, case: Case) -> Timing:
    folder = case.file.parent
    (folder / "viewer.js").write_bytes(script.read_bytes())
    # On its usual grid, a spaceship of the soup reaches the edge and is deleted.
    pattern = f"#C [[ MAXGRIDSIZE 14 ]]\n{case.file.read_text()}"
    (folder / "viewer.html").write_text(
        '<meta charset="utf-8"><meta name="LifeViewer" content="viewer textarea">'
        '<script src="viewer.js"></script><div class="viewer">'
        f'<textarea>{pattern}</textarea><canvas width="560" height="560"></canvas></div>'
    )
    with served(folder) as address, browser.new_page() as page:
        page.goto(f"{address}viewer.html")
        page.wait_for_function("Controller.viewers.length > 0")
        return Timing(*page.evaluate(TIME_LIFEVIEWER, case.generations))


def compare_speed(window: Window, program: str, case: Case) -> Timing:
    native = median(lambda: natively(program, case))
    page = median(lambda: in_the_page(window, case))
    assert page.population == native.population, (case, page, native)
    ratio = page.seconds / native.seconds
    print(
        f"{case.file.name:30} {page.seconds:6.2f} s, natively {native.seconds:5.2f} s: {ratio:.1f}x"
    )
    return page


def through_the_window(window: Window, case: Case) -> float:
    """The seconds from a click to the last generation on the screen, with all the frames between."""
    window.pick(case.file)
    window.expect(case.file.name)
    window.fill("Generations", str(case.generations))
    button = window.control("Run so many generations")
    started = time.perf_counter()
    window.click_at(*button.middle)
    window.expect(f"Generation {case.generations:,}")
    return time.perf_counter() - started


def watch_frames(window: Window, name: str) -> None:
    gaps, longest = window.page.evaluate(WATCH_FRAMES, WATCHED_SECONDS)
    script = f"{longest:.0f} ms" if longest else "under 50 ms"
    middle = statistics.median(gaps)
    print(
        f"{name:30} median {middle:3.0f} ms, longest {max(gaps):4.0f} ms; longest script {script}"
    )


def watch_runs(window: Window, cases: list[Case]) -> None:
    for case in cases:
        window.pick(case.file)
        window.expect(case.file.name)
        window.run(case.generations << 10)
        watch_frames(window, case.file.name)
        window.press("Space")


def watch_thinking(window: Window) -> None:
    window.click("Kalah")
    for side in ["South", "North"]:
        window.click(f"{side} player")
        window.click("Engine")
    watch_frames(window, "Kalah, engine against engine")


def main() -> None:
    parser = argparse.ArgumentParser()
    parser.add_argument("parts", nargs="*", default=["speed", "frames"])
    parser.add_argument("--program", default="target/release/plansza")
    parser.add_argument("--golly", type=Path, default=Path("/usr/share/golly/Patterns"))
    parser.add_argument("--data", type=Path, default=Path("data"))
    parser.add_argument("--lifeviewer", type=Path, action="append", default=[])
    options = parser.parse_args()

    with tempfile.TemporaryDirectory() as scratch, chromium() as browser, served(SITE) as address:
        soup = Case(Path(scratch) / "soup-1024.rle", SOUP_GENERATIONS)
        subprocess.check_call([options.program, "life", "soup", "--size", "1024", "-o", soup.file])
        suite = [case for case in hashlife_suite(options.golly, options.data) if case.file.exists()]
        window = Window(browser.new_context(viewport={"width": 1280, "height": 720}), address)

        if "speed" in options.parts:
            window.page.evaluate(
                "document.body.insertAdjacentHTML('beforeend', '<input id=given type=file hidden>')"
            )
            ours = compare_speed(window, options.program, soup)
            print(f"  in the window, once: {through_the_window(window, soup):.2f} s")
            for script in options.lifeviewer:
                theirs = median(functools.partial(in_lifeviewer, browser, script, soup))
                assert theirs.population == ours.population, (theirs, ours)
                ratio = theirs.seconds / ours.seconds
                print(f"  {script.name}: {theirs.seconds:.2f} s, {ratio:.1f}x ours")
            for case in suite:
                compare_speed(window, options.program, case)

        if "frames" in options.parts:
            primes = Case(options.golly / "WireWorld/primes.mc", 10**7)
            watch_runs(window, [soup, *suite, primes])
            watch_thinking(window)


if __name__ == "__main__":
    main()
