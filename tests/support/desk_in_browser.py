"""Somebody who confirms readings by keyboard, and knows what each box really holds."""

from typing import NamedTuple

from selenium.webdriver import ActionChains, Keys

SCREEN = """
const done = arguments[0];
const look = () => {
  if (document.body?.getAttribute("aria-busy") !== "false") return setTimeout(look, 2);
  const tiles = [...document.querySelectorAll(".tile:not([hidden])")];
  done([location.href, document.querySelector("h1").innerText.split(" ")[0], tiles.map((tile) => [
    tile.ariaLabel.match(/\\((.*)\\)$/)[1],
    [...tile.querySelectorAll("[name^=text-]")].map((box) => [
      box.type === "checkbox",
      box.type === "checkbox" && !box.checked ? "" : box.value,
      box.required,
    ]),
  ])]);
};
look();
"""


class Box(NamedTuple):
    is_tick: bool
    text: str
    is_doubtful: bool


def look(browser):
    """Once the screen has come: its address, its label, and each tile's student and boxes."""
    url, label, tiles = browser.execute_async_script(SCREEN)
    return url, label, [(student, [Box(*box) for box in boxes]) for student, boxes in tiles]


def corrections(url, label, tiles, written):
    """The keys to press before the last Enter. `written` is by student, label and entry."""
    keys, row, is_single = [], -1, "single" in url
    for at, (student, boxes) in enumerate(tiles):
        truth = [written[student, label, entry] for entry in range(1, len(boxes) + 1)]
        wrong = [
            n
            for n, box in enumerate(boxes)
            if box.text != truth[n] or (box.is_doubtful and not box.text)
        ]
        doubtful = [n for n, box in enumerate(boxes) if box.is_doubtful]
        if wrong and not is_single:
            keys, row = keys + [Keys.DOWN] * (at - row), at
        focus = doubtful[0] if doubtful else 0
        for n in wrong:
            if boxes[n].is_tick:
                keys.append(str(n + 1))
            else:
                keys += [Keys.TAB] * (n - focus) + [Keys.SHIFT + Keys.TAB] * (focus - n)
                keys, focus = keys + list(truth[n] or "-"), n
        keys += [Keys.ENTER for n in doubtful if n > focus]
    return keys


def press(browser, keys):
    actions = ActionChains(browser, duration=0)
    for *held, key in keys:
        for modifier in held:
            actions.key_down(modifier)
        actions.send_keys(key)
        for modifier in held:
            actions.key_up(modifier)
    actions.perform()
