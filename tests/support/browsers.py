"""Real browsers, as narrow as a phone, and a student who uses one."""

import os
import subprocess
from contextlib import contextmanager

import pytest
from selenium import webdriver
from selenium.common.exceptions import WebDriverException
from selenium.webdriver import Keys
from selenium.webdriver.support.wait import WebDriverWait

from support.programs import need

WIDTH, HEIGHT = 375, 700
_CHROMIUM_FLAGS = (
    "--headless --disable-gpu --disable-quic --no-first-run --disable-background-networking "
    "--disable-component-update --disable-sync --disable-dev-shm-usage"
)
_TEXT = "return document.readyState == 'complete' ? document.body.innerText : ''"
_WIDTHS = """
const {scrollWidth, clientWidth} = document.documentElement;
return {screen: innerWidth, overflow: Math.max(scrollWidth - clientWidth, 0)};
"""
_CENTRE = """
const [caption] = arguments;
const controls = [...document.querySelectorAll("a, button, label, summary")];
const control = controls.find((element) => element.innerText.trim() == caption);
control.scrollIntoView({block: "center"});
const {x, y, width, height} = control.getBoundingClientRect();
sessionStorage.removeItem("pencilml-click");  // A test is quicker than anyone who means two clicks.
return [x + width / 2, y + height / 2].map(Math.round);
"""
_JUST_AFTER_THE_CLICK = """
const {at} = JSON.parse(sessionStorage.getItem("pencilml-click"));
Date.now = () => at + 200;
window.wasTaken = false;
document.addEventListener("click", () => (window.wasTaken = true));
"""
_PASTE = """
const event = new Event("paste", {bubbles: true, cancelable: true});
event.clipboardData = {getData: () => arguments[0]};
if (document.activeElement.dispatchEvent(event)) {
    document.execCommand("insertText", false, arguments[0]);
}
"""


@contextmanager
def chromium(folder):
    options = webdriver.ChromeOptions()
    options.binary_location = need("chromium")
    as_root = ["--no-sandbox"] if os.geteuid() == 0 else []
    for flag in (*_CHROMIUM_FLAGS.split(), *as_root, f"--user-data-dir={folder}"):
        options.add_argument(flag)
    with webdriver.Chrome(options, webdriver.ChromeService(need("chromedriver"))) as browser:
        size = {"width": WIDTH, "height": HEIGHT, "deviceScaleFactor": 1, "mobile": False}
        browser.execute_cdp_cmd("Emulation.setDeviceMetricsOverride", size)
        yield browser


@contextmanager
def firefox(folder):
    options = webdriver.FirefoxOptions()
    options.binary_location, options.enable_bidi = need("firefox-esr"), True
    options.add_argument("--headless")
    service = webdriver.FirefoxService(need("geckodriver"), env=_at_home_in(folder))
    with webdriver.Firefox(options, service) as browser:
        size = {"width": WIDTH, "height": HEIGHT}
        browser.browsing_context.set_viewport(context=browser.current_window_handle, viewport=size)
        yield browser


@contextmanager
def webkit(folder):
    driver = need("WebKitWebDriver")
    with _screen() as display:
        env = _at_home_in(folder) | {"DISPLAY": display, "WEBKIT_DISABLE_COMPOSITING_MODE": "1"}
        # Its window cannot be as narrow as a phone, so everything in it is drawn twice as large.
        service = webdriver.WebKitGTKService(driver, env=env | {"GDK_DPI_SCALE": "2"})
        with webdriver.WebKitGTK(webdriver.WebKitGTKOptions(), service) as browser:
            browser.set_window_size(2 * WIDTH, 2 * HEIGHT)
            yield browser


def _at_home_in(folder):
    return {**os.environ, "HOME": str(folder)}


@contextmanager
def _screen():
    """WebKit has no headless mode."""
    command = [need("Xvfb"), "-displayfd", "1", "-nolisten", "tcp", "-screen", "0", "800x1500x24"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
        try:
            yield f":{screen.stdout.readline().strip()}"
        finally:
            screen.terminate()


class Student:
    patience, pause = 20, 0.03

    def __init__(self, browser):
        self.browser, self.run, self.opens = browser, browser.execute_script, browser.get

    @property
    def problem(self):
        return int(self.browser.current_url.rpartition("/")[2])

    @property
    def text(self):
        return " ".join((self.run(_TEXT) or "").split())  # Nothing, between two pages.

    @property
    def boxes(self):
        typed = "input:not([type]), input:checked, select, textarea"
        return self.run(f"return [...document.querySelectorAll('{typed}')].map(box => box.value)")

    def waits_for(self, condition, message=""):
        wait = WebDriverWait(self.browser, self.patience, self.pause, [WebDriverException])
        wait.until(lambda _: condition(), message)

    def sees(self, text):
        """On a page that fits the screen."""
        self.waits_for(lambda: text in self.text, f"no {text!r} on the page")
        assert self.run(_WIDTHS) == {"screen": WIDTH, "overflow": 0}

    def types(self, *keys):
        webdriver.ActionChains(self.browser, duration=0).send_keys(*keys).perform()

    def pastes(self, text):
        self.run(_PASTE, text)

    def tabs_to(self, caption):
        for _ in range(40):
            if self.run("return document.activeElement.innerText.trim()") == caption:
                return
            self.types(Keys.TAB)
        pytest.fail(f"the keyboard does not reach {caption!r}")

    def presses(self, caption):
        self.tabs_to(caption)
        self.types(Keys.ENTER)

    def clicks(self, caption):
        """Returns the place."""
        place = self.run(_CENTRE, caption)
        self.clicks_at(place)
        return place

    def double_clicks(self, caption, between):
        """The second click falls on the page that has `between`. Returns whether that took it."""
        place = self.clicks(caption)
        self.sees(between)
        self.run(_JUST_AFTER_THE_CLICK)
        self.clicks_at(place)
        return self.run("return window.wasTaken ?? true")

    def clicks_at(self, place):
        actions = webdriver.ActionChains(self.browser, duration=0)
        actions.w3c_actions.pointer_action.move_to_location(*place).click()
        actions.perform()

    @contextmanager
    def another_tab(self):
        first = self.browser.current_window_handle
        self.browser.switch_to.new_window("tab")
        try:
            yield
        finally:
            self.browser.close()
            self.browser.switch_to.window(first)
