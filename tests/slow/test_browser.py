"""The capture page in Chromium, with Meta's emulator for a headset, all on loopback."""

import io
import shutil
import signal
import time
from contextlib import ExitStack, closing
from urllib.parse import urlsplit

import matplotlib.pyplot as plt
import numpy as np
import pytest
from playwright.sync_api import Error, expect, sync_playwright
from scipy.spatial.transform import Rotation

import locotune as lt
from web import emulator
from web.command import capturing
from web.relay import Relay

PATIENCE = 90  # s
VIEWPORT = {"width": 320, "height": 240}
pytestmark = pytest.mark.timeout(600)


@pytest.fixture(scope="module")
def scripts(unavailable):
    return emulator.fetch() or unavailable("pip cannot get the wheel that holds the emulator")


@pytest.fixture(scope="module")
def browser(unavailable):
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        unavailable("chromium is not installed")
    expect.set_options(timeout=1000 * PATIENCE)
    with (
        sync_playwright() as playwright,
        playwright.chromium.launch(executable_path=chromium, args=emulator.FLAGS) as browser,
    ):
        yield browser


@pytest.fixture
def stack(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "data"))
    with ExitStack() as stack:
        yield stack


class Headset:
    """A browser of its own, and a note of what it asked for and of what went wrong in it."""

    def __init__(self, context, scripts):
        self.page, self._scripts, self.errors, self.asked = context.new_page(), scripts, [], []
        self.page.set_default_timeout(1000 * PATIENCE)
        self.page.on("pageerror", lambda error: self.errors.append(error))
        self.page.on("request", lambda request: self.asked.append(request.url))
        self.status = self.page.locator("#status")

    def press(self, **feed):
        if self.page.evaluate("!window.fed"):
            emulator.install(self.page, self._scripts, **feed)
        self.page.locator("main button").click()

    def until(self, condition):
        deadline = time.monotonic() + PATIENCE
        while not condition():
            assert time.monotonic() < deadline, self.status.text_content()
            assert not [error for error in self.errors if "/emulator/" not in error.stack]
            self.page.wait_for_timeout(50)

    @property
    def frame(self):
        return self.page.evaluate("fed.k")

    def run(self, frames):
        goal = self.frame + frames
        self.until(lambda: self.frame >= goal)

    def leave(self):
        self.page.evaluate("fed.device.activeSession.end()")

    def share_of(self, colour):
        """How much of what the wearer sees is of this colour."""
        picture = plt.imread(io.BytesIO(self.page.screenshot()))[..., :3]
        return (np.abs(255 * picture - colour).max(axis=2) < 25).mean()


@pytest.fixture
def wear(browser, scripts, stack):
    def wear(address):
        # Chromium takes the emulator's scripts for a good certificate, and forgets a click-through.
        context = browser.new_context(ignore_https_errors=True, viewport=VIEWPORT)
        headset = Headset(stack.enter_context(context), scripts)
        headset.page.goto(address)
        return headset

    return wear


def relayed(address, stack):
    port = urlsplit(address).port
    relay = stack.enter_context(closing(Relay(port)))
    return relay, address.replace(f":{port}/", f":{relay.port}/")


def details(motion, kind):
    return motion["event_detail"].values[motion["event_kind"].values == kind].tolist()


def assert_pose(motion, prefix, fed, **where):
    np.testing.assert_allclose(motion[f"{prefix}position"].sel(where), fed[0], rtol=0, atol=1e-6)
    found = Rotation.from_quat(motion[f"{prefix}rotation"].sel(where).values)
    assert (found * fed[1].inv()).magnitude().max() < 1e-6


def assert_controller(motion, hand):
    k, side = emulator.frame_numbers(motion), emulator.SIDES[hand]
    grip = emulator.carried(emulator.fed_pose(k, 1 + hand), *emulator.GRIP)
    assert_pose(motion, "", grip, device=side)
    own = motion.sel(device=side)
    found = np.c_[own["trigger"], own["squeeze"], own["thumbstick"]]
    shares = np.transpose([emulator.fed_share(k, hand, step) for step in (10, 7, 9, 11)])
    np.testing.assert_allclose(found, (shares - [0, 0, 0.5, 0.25]) * [1, 1, 1, -1], atol=1e-6)
    for button, step in {"thumbstick": 3, "primary": 4, "secondary": 50}.items():
        fed = emulator.fed_share(k, hand, step) == 0
        np.testing.assert_array_equal(own["buttons"].sel(button=button), fed)


def assert_hand(motion, hand):
    k, side = emulator.frame_numbers(motion), emulator.SIDES[hand]
    places = {}
    for name, ours in zip(emulator.JOINTS, motion["joint"].values[1:], strict=True):
        place, turn, radius = emulator.joint(side, name)
        places[ours] = emulator.carried(emulator.fed_pose(k, 1 + hand), place, turn)
        assert_pose(motion, "joint_", places[ours], hand=side, joint=ours)
        np.testing.assert_allclose(motion["joint_radius"].sel(hand=side, joint=ours), radius, 1e-6)
    (start, turn), (stop, _) = places["middle_metacarpal"], places["middle_proximal"]
    assert_pose(motion, "", ((start + stop) / 2, turn), device=side)
    pinch = motion["trigger"].sel(device=side)
    np.testing.assert_allclose(pinch, emulator.fed_share(k, hand, 10), atol=1e-6)


def assert_as_fed(motion):
    k = emulator.frame_numbers(motion)
    assert_pose(motion, "", emulator.fed_pose(k, 0), device="head")
    for hand, side in enumerate(emulator.SIDES):
        assert_pose(motion, "aim_", emulator.fed_pose(k, 1 + hand), device=side)
        is_bare = motion["from_palm"].sel(device=side).values
        for check, rows in ((assert_controller, ~is_bare), (assert_hand, is_bare)):
            if rows.any():
                check(motion.isel(time=rows), hand)


def assert_recommended(motion):
    best = lt.recommend(lt.PDHand(), motion, rate=90, within=0.01)
    # The gains were chosen on half of the take, so the whole may be a little past the tolerance.
    assert lt.sweep(best.model, motion, rate=90)["position_rms"].max() < 0.015


def test_all_that_was_fed_comes_back_through_an_outage_a_reload_and_a_kill(wear, stack, tmp_path):
    path = tmp_path / "take.h5"
    process, address = stack.enter_context(capturing(path, "--countdown", "0"))
    relay, address = relayed(address, stack)
    headset = wear(address)
    expect(headset.page.locator("button")).to_have_count(1)
    headset.press()
    headset.until(lambda: path.with_suffix(".h5.journal").stat().st_size > 20_000)

    relay.set("deaf")
    headset.until(lambda: relay.lost_answers)
    headset.page.wait_for_timeout(1500)
    relay.set("down")
    headset.page.wait_for_timeout(1500)
    expect(headset.status).to_contain_text("out of reach")
    relay.set("up")
    expect(headset.status).to_have_text("Recording in the headset.")
    headset.run(100)

    before_reload = headset.frame
    headset.page.reload()
    headset.press(first=10_000, hands_from=0)
    headset.until(lambda: headset.frame > 10_200)
    # A batch is sent only when the one before it has been acknowledged.
    acknowledged, asked = headset.frame, len(headset.asked)
    headset.until(lambda: len({urlsplit(url).path for url in headset.asked[asked:]}) >= 5)
    process.kill()
    process.wait()
    expect(headset.status).to_contain_text("samples wait here")

    assert lt.recover(path).damaged_bytes == 0
    motion = lt.load(path)
    k = emulator.frame_numbers(motion)
    (join,) = np.flatnonzero(np.diff(k) != 1)  # every other frame is there, once
    assert before_reload - 60 < k[join] < 10_000 < k[join + 1]
    assert k[-1] >= acknowledged - 1
    assert motion["from_palm"].sel(device="left").values.tolist() == (k >= 10_000).tolist()
    assert_as_fed(motion)
    gaps = motion["event_time"].values[motion["event_kind"].values == "gap"]
    assert motion["time"].values[join] in gaps
    assert not motion["tracked"][join + 1].any()
    assert details(motion, "marker").count("hold still") == 1
    assert details(motion, "refused") == []
    asked = {urlsplit(url).netloc for url in headset.asked if not url.startswith("data:")}
    assert asked == {urlsplit(address).netloc}
    assert_recommended(motion)


def test_the_wearer_is_led_through_the_routine(wear, stack, tmp_path):
    path, recording, sign = tmp_path / "take.h5", (198, 47, 59), (29, 38, 53)
    process, address = stack.enter_context(capturing(path, "--marker-button", "none"))
    headset = wear(address)
    headset.press()
    headset.until(lambda: headset.share_of(recording) > 0.005)
    assert headset.share_of(sign) > 0.02
    headset.until(lambda: headset.share_of((225, 150, 80)) > 0.0005)  # the right hand
    headset.until(lambda: headset.share_of((70, 205, 115)) > 0.001)  # the ball to reach for
    headset.until(lambda: b"marker\0" + bytes(9) + b"free" in journal_of(path))
    process.send_signal(signal.SIGINT)
    stopped = headset.frame
    expect(headset.status).to_contain_text("The take has ended")
    assert process.wait() == 0, process.stderr.read()
    headset.until(lambda: headset.page.evaluate("!fed.device.activeSession"))

    motion = lt.load(path)
    assert details(motion, "marker") == ["hold still", "reach", "swing", "free"]
    k, time = emulator.frame_numbers(motion), motion["time"].values
    assert (np.diff(k) == 1).all()
    assert k[-1] >= stopped - 10
    recorded = np.r_[0, np.where(np.diff(time) > 0.25, 0, np.diff(time)).cumsum()]
    marked = motion["event_time"].values[motion["event_kind"].values == "marker"]
    np.testing.assert_allclose(np.interp(marked, time, recorded), [0, 5, 15, 25], atol=0.25)
    assert motion["event_time"].values[0] < -2.9  # the session began, and then came the countdown
    assert "Quest 3" in motion.attrs["browser"]
    assert_as_fed(motion)
    assert (motion["flags"] == 15).all()


def journal_of(path):
    return path.with_suffix(".h5.journal").read_bytes()


@pytest.fixture
def take(stack, tmp_path):
    take = lt.capture(tmp_path / "take.h5", web=True, host="127.0.0.1", port=0, countdown=0)
    return stack.enter_context(closing(take))


def test_what_was_not_sent_outlives_a_reload(wear, stack, take):
    relay, address = relayed(take.address, stack)
    headset = wear(address)
    headset.press()
    headset.until(lambda: take.samples > 20)
    relay.set("down")
    headset.run(100)
    headset.leave()
    expect(headset.status).to_contain_text("samples wait here")
    last, stored = headset.frame, take.samples
    headset.page.goto("about:blank")
    relay.set("up")
    assert take.samples == stored
    headset.page.goto(address)
    headset.until(lambda: take.samples >= stored + 100)
    headset.press(first=10_000)
    headset.until(lambda: emulator.frame_numbers(take.latest())[-1] > 10_000)
    take.stop()
    k = emulator.frame_numbers(lt.load(take.path))
    assert k[np.flatnonzero(np.diff(k) != 1)].tolist() == [last - 1]


def test_a_sleep_a_menu_and_a_recentring_are_marked(wear, take):
    headset = wear(take.address)
    headset.press()
    headset.until(lambda: take.samples > 20)
    for state in ("visible-blurred", "visible"):
        headset.page.evaluate("state => fed.device.updateVisibilityState(state)", state)
        headset.run(15)
    headset.page.evaluate("fed.device.recenter()")
    headset.run(15)
    grip = "fed.hidden(fed.device.controllers.left.inputSource.gripSpace, 'emulated')"
    headset.page.evaluate(f"{grip}.emulated = true")
    # In a sleep the page's clock stands still, and the calendar goes on.
    headset.page.evaluate("() => { const { now } = Date; Date.now = () => now() + 60_000; }")
    headset.run(15)
    headset.leave()
    expect(headset.status).to_contain_text("Paused")
    before = take.samples
    headset.press()
    headset.until(lambda: take.samples > before + 30)
    take.stop()

    motion = lt.load(take.path)
    states = ["focused", "visible", "focused", "exiting", "focused"]
    assert details(motion, "session_state") == states
    assert len(details(motion, "focus_lost")) == len(details(motion, "recentre")) == 1
    assert motion["flags"].values[[0, -1]].tolist() == [[15, 15, 15], [15, 7, 15]]
    time, kinds = motion["time"].values, motion["event_kind"].values
    slept = np.diff(time).argmax()
    assert 60 < time[slept + 1] - time[slept] < 65
    assert time[slept] in motion["event_time"].values[kinds == "gap"]
    recentred = np.searchsorted(time, motion["event_time"].values[kinds == "recentre"][0] - 0.05)
    assert not motion["tracked"][recentred : recentred + 8].all()
    assert not motion["tracked"][slept + 1].any()


def test_a_browser_with_no_headset_says_so_and_a_second_headset_is_turned_away(wear, take):
    laptop = wear(take.address)
    laptop.page.locator("button").click()
    expect(laptop.status).to_contain_text("Open this address in the headset")
    first = wear(take.address)
    first.press()
    first.until(lambda: take.samples > 2)
    laptop.press()
    expect(laptop.status).to_contain_text("Another device has joined")
    assert laptop.page.evaluate("!fed.device.activeSession")


def test_past_the_certificates_warning_the_link_works_and_comes_back(browser, stack, take):
    relay, address = relayed(take.address, stack)
    headset = Headset(stack.enter_context(browser.new_context()), None)
    with pytest.raises(Error, match="ERR_CERT_AUTHORITY_INVALID"):
        headset.page.goto(address)
    headset.page.click("#details-button")
    headset.page.click("#proceed-link")
    expect(headset.page.locator("main button")).to_be_enabled()
    assert headset.page.evaluate("'xr' in navigator")
    headset.page.evaluate(
        "async () => (window.link = new (await import('/page/link.js')).Link()).join('local')"
    )
    relay.set("down")
    headset.until(lambda: headset.page.evaluate("link.isDown"))
    relay.set("up")
    headset.until(lambda: headset.page.evaluate("!link.isDown"))


READ = """async (sources) => {
  const frame = new (await import("/page/frame.js")).Frame();
  const poseAt = (x) => ({ transform: { position: { x, y: 0, z: 0 }, orientation: { w: 1 } } });
  for (const source of sources) source.hand &&= new Map([["wrist", source.hand]]);
  frame.read({ getPose: poseAt, getJointPose: poseAt }, null, poseAt(0), sources);
  const [grip, aim, wrist] = [frame.poses[1][1], frame.poses[3][1], frame.joints[0][0]];
  return [grip, aim, wrist, ...frame.inputs[0]];
}"""


def source(profile, buttons=0, axes=(), pressed=(), **others):
    """A left input source whose grip is at x = 1 and whose aim is at 2."""
    states = [{"pressed": i in pressed, "value": (i + 1) / 4} for i in range(buttons)]
    gamepad = {"buttons": states, "axes": list(axes)} if buttons else None
    own = {"handedness": "left", "profiles": [profile], "gripSpace": 1, "targetRaySpace": 2}
    return own | {"targetRayMode": "tracked-pointer", "gamepad": gamepad} | others


def test_devices_that_the_emulator_lacks_are_read_as_their_profiles_say(wear, take):
    page, no, stick = wear(take.address).page, np.nan, (0, 0, 0.5, 1)
    pinch = source("generic-button", targetRayMode="transient-pointer")
    cases = [  # the grip, aim and wrist; trigger, squeeze and stick; then the six buttons
        (
            [source("htc-vive", 3, (0.5, 1), [2])],
            [1, 2, no, 0.25, 0.5, 0.5, -1, no, no, no, 1, 0, 0],
        ),
        (
            [source("valve-index", 5, stick, [4], hand=3)],
            [1, 2, 3, 0.25, 0.5, 0.5, -1, 1, no, no, 0, 0, 0],
        ),
        (
            [source("meta-quest-touch-plus", 8, stick, [7])],
            [1, 2, no, 0.25, 0.5, 0.5, -1, 0, 0, 1, 0, 0, 0],
        ),
        (
            [source("oculus-hand", 10, (), [0, 5], hand=3)],  # a swipe is no marker button
            [no, 2, 3, 0.25, no, no, no, no, no, no, no, 1, no],
        ),
        ([pinch, source("generic-hand", hand=3, targetRaySpace=4)], [no, 4, 3, *10 * [no]]),
        ([pinch], 13 * [no]),
    ]
    for sources, expected in cases:
        np.testing.assert_array_equal(page.evaluate(READ, sources), expected)
