"""The site in Chromium, with real input. PLANSZA_PROGRAM names the command-line program."""

import gzip
import json
import os
import re
import subprocess
from pathlib import Path

from window import SITE

PROGRAM = os.environ.get("PLANSZA_PROGRAM", "plansza")
ACORN = "x = 7, y = 3, rule = B3/S23\nbo$3bo$2o2b3o!\n"


def plansza(*arguments):
    command = [PROGRAM, *map(str, arguments), "--json"]
    return json.loads(subprocess.run(command, capture_output=True, check=True).stdout)


def written(path, text):
    path.write_text(text)
    return path


def download(window):
    window.click("Save")
    with window.page.expect_download() as started:
        window.click("Download")
    return started.value.suggested_filename, Path(started.value.path())


def share(window, button="Copy the link"):
    window.click("Share")
    window.click(button)
    window.expect("Copied")
    return window.page.evaluate("navigator.clipboard.readText()")


def draw_a_row(window):
    """Of five cells, on a new board."""
    window.click("New")
    window.click("Create")
    window.expect("untitled")
    x, y = window.control("Board").middle
    mouse = window.page.mouse
    mouse.move(x + 6, y + 6)
    mouse.down()
    mouse.move(x + 54, y + 6, steps=4)
    mouse.up()
    window.expect("Population 5")


def wait_for_the_copy(window):
    is_stored = (
        "import('./files.js').then((files) => files.hasUnsavedWork() && files.isAllStored())"
    )
    window.until("the copy", lambda: window.page.evaluate(is_stored))


def live_pits(window):
    return [one for one in window.controls() if one.enabled and re.match(r"\w+ pit ", one.name)]


def test_the_download_is_at_most_5_mib():
    assert sum(len(gzip.compress(file.read_bytes(), 6)) for file in SITE.iterdir()) <= 5 << 20


def test_a_picked_pattern_is_run_identified_and_saved(visit, tmp_path):
    window = visit()
    window.pick(written(tmp_path / "żołądź.rle", ACORN))
    window.expect("żołądź.rle")
    window.click("Identify")
    window.expect("5,206")
    window.run(5206)
    window.expect("Population 633")
    name, file = download(window)
    saved = plansza("life", "run", file, "-g", 0)
    assert (name, saved["generation"], saved["population"]) == ("żołądź.rle", "5206", "633")


def test_each_family_of_rules_gives_what_the_command_line_does(visit, tmp_path):
    window = visit()
    rules = [
        "B3/S23:T100,70",
        "B36/S23",
        "B3/S2-i34q",
        "B2/S34H",
        "345/2/4",
        "LifeHistory",
        "B0123478/S34678",
        "R5,C0,M1,S34..58,B34..45,NM",
    ]
    soup = tmp_path / "soup.rle"
    subprocess.run([PROGRAM, "life", "soup", "--size", "64", "-o", soup], check=True)
    for number, rule in enumerate(rules):
        file = tmp_path / f"soup-{number}.rle"
        subprocess.run([PROGRAM, "life", "convert", soup, file, "--rule", rule], check=True)
        window.pick(file)
        window.expect(file.name)
        window.run(300)
        window.expect("Generation 300")
        population = int(plansza("life", "run", file, "-g", 300)["population"])
        assert f"Population {population:,}" in window.names(), rule


def test_a_dropped_rule_file_is_kept_for_a_later_visit(visit):
    def drop(name, text):
        make = """([name, text]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([text], name));
            return transfer;
        }"""
        transfer = window.page.evaluate_handle(make, [name, text])
        window.page.dispatch_event("#window", "drop", {"dataTransfer": transfer})

    window = visit()
    table = "@RULE Down\n@TABLE\nn_states:2\nneighborhood:vonNeumann\nsymmetries:none\n010001\n"
    drop("Down.rule", table)
    window.expect("Kept Down.rule")
    window.reload()
    drop("dot.rle", "x = 1, y = 1, rule = Down\no!")
    window.expect("dot.rle")
    window.run(41)
    window.expect("Population 42")


def test_a_run_that_cannot_end_is_stopped(visit):
    window = visit()
    window.page.evaluate("navigator.clipboard.writeText('x = 2, y = 1, rule = B2/S\\n2o$o!')")
    window.press("Control+Shift+O")
    window.expect("clipboard")
    window.run(10**9)
    window.until("a long run", lambda: re.search(r"Generation \d,\d", " ".join(window.names())))
    window.click("Pause")
    window.control("Play")


def test_running_out_of_memory_is_a_message_and_the_document_survives(visit, tmp_path):
    window = visit()
    window.page.add_init_script("Object.defineProperty(navigator, 'deviceMemory', {value: 1/64})")
    window.reload()
    window.pick(written(tmp_path / "seeds.rle", "x = 2, y = 2, rule = B2/S\n2o$o!"))
    window.expect("seeds.rle")
    window.run(10**9)
    window.expect("memory")
    window.click("Reset")
    window.expect("Population 3")


def test_memory_that_the_browser_refuses_is_a_message_and_the_work_comes_back(visit, tmp_path):
    window = visit()
    draw_a_row(window)
    wait_for_the_copy(window)
    take_all = """async () => {
        const { memory } = await (await import('./plansza.js')).default();
        for (let pages = 4096; pages >= 1; pages >>= 1) try { for (;;) memory.grow(pages) } catch {}
    }"""
    window.page.evaluate(take_all)
    window.pick(written(tmp_path / "long.rle", "#C words\n" * 5_000_000 + ACORN))
    window.page.get_by_text("has run out of memory").wait_for()
    with window.page.expect_navigation():
        window.page.get_by_text("Start again", exact=True).click()
    window.errors.clear()
    window.wait_for_start()
    window.expect("Population 5")


def test_a_circuit_is_built_tested_and_saved(visit):
    window = visit()
    window.click("Wireworld")
    window.click("More tools")
    window.click("Build from equations or a table")
    window.fill("Source", "sum = a ^ b ^ c\ncarry = a & b | c & (a ^ b)")
    window.click("Build")
    window.expect("Rows checked: 8")
    window.click("Tests")
    window.expect("8 of 8 rows pass")
    _, file = download(window)
    assert plansza("wire", "test", file)["passed"] is True


def test_a_game_against_the_engine_is_finished_and_reviewed(visit, tmp_path):
    window = visit()
    window.click("Kalah")
    window.click("Options")
    window.click("Instant")
    window.press("Escape")
    window.click("Analysis")

    def play():
        for pit in live_pits(window)[:1]:
            window.click_at(*pit.middle)
        return "Play again" in window.names()

    window.until("the end", play)
    window.until("the review", lambda: re.search("Decided at|No move changed", str(window.names())))
    _, file = download(window)
    review = plansza("kalah", "review", file)
    assert len(review["moves"]) > 5
    assert "end finished" in file.read_text()


def test_a_shared_link_opens_elsewhere_and_reaches_no_server(visit, site):
    window = visit()
    draw_a_row(window)
    link = share(window)
    assert plansza("life", "run", link, "-g", 0)["population"] == "5"

    other = visit(link)
    other.expect("Population 5")
    fetched = other.page.evaluate("performance.getEntriesByType('resource').map((one) => one.name)")
    assert fetched and all(name.startswith(site) and "plansza1" not in name for name in fetched)
    other.page.goto(link[:-7])
    other.expect("the link is damaged, or was cut short")
    other.expect("Population 5")


def test_an_embedded_document_has_only_the_controls_of_its_run(visit):
    window = visit()
    frame = share(window, "Copy as an iframe")
    embedded = visit(re.search('src="(.*?)"', frame)[1])
    embedded.expect("Population 36")
    embedded.click("Step")
    embedded.expect("Generation 1")
    assert not {"Save", "Draw", "Kalah"} & set(embedded.names())


def test_unsaved_work_and_settings_survive_a_reload_and_stay_with_their_tab(visit):
    window = visit()
    draw_a_row(window)
    window.click("Kalah")
    window.click("Analysis")
    window.click("Life")
    wait_for_the_copy(window)

    second = visit(beside=window)
    second.expect("Population 36")
    second.page.close()
    window.reload()
    window.expect("Unsaved Life work has been recovered")
    window.expect("Population 5")
    window.click("Kalah")
    window.expect("VALUES FOR SOUTH")


def test_it_works_offline_after_a_visit(visit):
    window = visit()
    window.page.evaluate("navigator.serviceWorker.ready.then(() => {})")
    window.page.context.set_offline(True)
    window.reload()
    window.run(30)
    window.expect("Population 41")


def test_a_person_and_the_engine_play_on_a_server_that_serves_the_site(visit, tmp_path):
    flags = ["--listen", "0", "--websocket", "0", "--games", "1", "--pits", "4", "--seeds", "3"]
    command = [PROGRAM, "kalah", "serve", "--site", SITE, "--json", *flags]
    with subprocess.Popen(command, stdout=subprocess.PIPE, cwd=tmp_path) as server:
        try:
            address = json.loads(server.stdout.readline())["site"]
            person = visit(address)
            person.fill("Your name", "<b>Ola</b>")
            person.click("Start")
            person.expect("waiting for a game")
            engine = visit(address)
            engine.click("Your player")
            engine.click("Engine")
            engine.click("Start")

            person.click_at(*person.until("a turn", lambda: live_pits(person))[0].middle)
            person.expect("Move 2: North")
            person.until("the next turn", lambda: live_pits(person))
            person.click("Resign")
            result = json.loads(server.stdout.readline())
        finally:
            server.kill()
    assert (result["south_name"], result["reason"]) == ("<b>Ola</b>", "resignation")
    assert result["moves"] >= 2


def test_fingers_draw_pinch_and_sow(visit):
    def touch(kind, *points):
        fingers = [{"x": x, "y": y, "id": number} for number, (x, y) in enumerate(points)]
        screen.send("Input.dispatchTouchEvent", {"type": kind, "touchPoints": fingers})
        window.settle()

    window = visit(phone=True)
    screen = window.page.context.new_cdp_session(window.page)
    window.click("Files")
    window.click("New")
    window.click("Create")
    window.expect("Population 0")
    x, y = window.control("Board").middle
    touch("touchStart", (x + 6, y + 6))
    touch("touchMove", (x + 54, y + 6))
    touch("touchEnd")
    window.expect("Population 5")

    touch("touchStart", (x, y - 100))
    touch("touchStart", (x, y - 100), (x, y - 50))
    touch("touchMove", (x, y - 125), (x, y - 25))
    touch("touchEnd")
    window.expect("48:1")
    assert "Population 5" in window.names()

    window.click("Kalah")
    window.click("South pit 3")
    window.expect("South store holds 1")
