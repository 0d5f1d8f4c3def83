"""The review page in a real browser, answering a real agent on a toy game."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager, suppress

import pytest
from playwright.sync_api import expect, sync_playwright

from hotseat_agent.arbiter import StoppedError
from hotseat_agent.attach import attach
from hotseat_agent.play import Listener
from hotseat_infra.sandbox.processes import poll
from hotseat_pipeline.core.errors import ConflictError
from hotseat_pipeline.core.geometry import centre, contains
from hotseat_pipeline.core.profile import Profile
from hotseat_pipeline.core.records import Answer
from screens import column, paint
from toy_window import ToyProgram

MENU, BOXES = paint(column("Market", "Stable", "Harbour"))
expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "google-chrome", "chromium-browser"])))
    with sync_playwright() as playwright:
        # No name resolves, so the browser can reach nothing but the cluster.
        offline = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=path, args=[offline, "--disable-quic"])


class Table:
    """A toy game, an agent attached to it, and the page."""

    def __init__(self, cluster, display, home, game, page, name):
        self.cluster, self.display, self.home = cluster, display, home
        self.game, self.page, self.name = game, page, name

    @contextmanager
    def playing(self, goal, always_ask=False):
        stop, profile = threading.Event(), Profile(name=self.name, window={"title": "Toy Game"})

        def play():
            parts = profile, self.cluster.agent, self.home, Listener(), self.display, stop
            with suppress(StoppedError), attach(*parts) as player:
                player.always_ask = always_ask
                player.play(goal)

        with ThreadPoolExecutor() as pool:
            agent = pool.submit(play)
            try:
                yield agent
            finally:
                stop.set()
            agent.result()

    def asked(self, history="This is the first step."):
        expect(self.page.locator("#history")).to_contain_text(history)
        expect(self.page.locator("#review")).to_be_visible()

    def on_page(self, point):
        """Where a pixel of the game's window is shown; the frame has a title bar above it."""
        shown = self.page.locator("#frame").bounding_box()
        width, height = self.page.evaluate("[frame.naturalWidth, frame.naturalHeight]")
        top = self.game.window.get_geometry()
        x, y = point[0] + top.x + 0.5, point[1] + top.y + 0.5
        return shown["x"] + x * shown["width"] / width, shown["y"] + y * shown["height"] / height

    def corrections(self):
        return list(self.cluster.store.corrections(self.name).values())


@pytest.fixture
def table(browser, cluster, display, home, request):
    with ToyProgram(display, "Toy Game", (100, 100, 740, 500)) as game:
        game.show(MENU)
        page = browser.new_page(viewport={"width": 900, "height": 600})
        page.goto(cluster.person.page)
        yield Table(cluster, display, home, game, page, request.node.name[:60])
        page.close()


def test_one_click_teaches_and_the_next_time_needs_no_asking(table):
    with table.playing("buy a horse") as agent:
        table.asked()
        assert table.game.events() == []
        table.page.mouse.click(*table.on_page(centre(BOXES["Stable"])))
        table.asked("Stable")
        table.page.click("#done")
        agent.result(30)
    [(_, _, x, y), _] = table.game.events()
    assert (x, y) == pytest.approx(centre(BOXES["Stable"]), abs=1)

    with table.playing("buy a horse") as agent:
        agent.result(30)
    assert contains(BOXES["Stable"], table.game.events()[2][2:])
    steps = table.cluster.store.steps(table.name)
    assert [step.actor for step in steps] == ["human", "human", "recall", "recall"]
    assert [step.outcome for step in steps] == ["unchanged", "done"] * 2
    assert len(table.corrections()) == 2


def test_a_wrong_lesson_can_be_overruled(table):
    with table.playing("buy a horse") as agent:
        table.asked()
        table.page.click("#done")
        agent.result(30)
    for label, always_ask in ("Market", False), ("Stable", True):
        expect(table.page.locator("#idle")).to_be_visible()
        with table.playing("buy a horse", always_ask):
            table.asked()
            table.page.mouse.click(*table.on_page(centre(BOXES[label])))
            table.asked(label)
    with table.playing("buy a horse"):
        assert poll(lambda: len(table.game.events()) == 6, 30)
    assert contains(BOXES["Stable"], table.game.events()[-1][2:])


def test_approving_a_drag_a_key_and_text(table):
    page, goal = table.page, "<b>Harbour</b>"
    with table.playing(goal):
        table.asked()
        expect(page.locator("#goal")).to_have_text(goal)
        page.click("#approve")
        table.asked("Harbour")
        page.mouse.move(*table.on_page((300, 300)))
        page.mouse.down()
        page.mouse.move(*table.on_page((400, 250)))
        page.mouse.up()
        table.asked("drag")
        page.fill("#key", "no such key")
        page.press("#key", "Enter")
        expect(page.locator("#notice")).to_contain_text("is not a key")
        page.fill("#key", "X")
        page.press("#key", "Enter")
        table.asked("key")
        page.fill("#text", "Ur")
        page.press("#text", "Enter")
        table.asked("type")
    click, _, drag_start, drag_end, *_ = table.game.events()
    assert contains(BOXES["Harbour"], click[2:])
    assert drag_start[2:] + drag_end[2:] == pytest.approx((300, 300, 400, 250), abs=1)
    assert table.game.typed() == "xUr"
    assert [c.source for c in table.corrections()] == ["approved", *["corrected"] * 3]
    expect(page.locator("#idle")).to_be_visible()


def test_a_stale_answer_is_not_played_and_a_second_one_is_refused(table):
    with table.playing("Market"):
        table.asked()
        [review] = table.cluster.person.call("GET", "/reviews")
        table.game.show(paint(column("Quit", x=40))[0])
        table.page.click("#approve")
        assert poll(lambda: table.cluster.store.steps(table.name), 30)[0].outcome == "dropped"
        with pytest.raises(ConflictError):
            table.cluster.person.send("POST", f"/reviews/{review['id']}/answer", Answer())
    assert table.game.events() == []


def test_without_the_token_the_page_shows_nothing(table, browser):
    with table.playing("buy a horse"):
        table.asked()
        stranger = browser.new_page()
        stranger.goto(table.cluster.person.url)
        expect(stranger.locator("#notice")).to_contain_text("needs a token")
        expect(stranger.locator("#review")).to_be_hidden()
        stranger.close()
