"""What the browser's tests ask of any page."""

import pytest
from axe_playwright_python.sync_playwright import Axe

WCAG_22_AA = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22aa"]
# Both schemes have the same markup, so only the rules about colour need a second run.
COLOUR_RULES = ["color-contrast", "link-in-text-block"]
# The admin reads the scheme only as it loads, and fades from one colour to the other.
SWITCH_ADMIN_THEME = """dark => {
    if (!window.Alpine) return;
    document.documentElement.classList.toggle("dark", dark);
    const fades = () => document.getAnimations().filter(each => each instanceof CSSTransition);
    while (fades().length) fades().forEach(fade => fade.finish());
}"""

wide_only = pytest.mark.parametrize("screen", ["wide"])
phone_only = pytest.mark.parametrize("screen", ["phone"])


def _violations(page, only, within):
    options = {"runOnly": only, "resultTypes": ["violations"], "preload": False}
    run = "async ([within, options]) => (await axe.run(within ?? document, options)).violations"
    found = page.evaluate(run, [within, options])
    return [
        f"{rule['id']}: {node['html'][:200]} {node['failureSummary']}"
        for rule in found
        for node in rule["nodes"][:3]
    ]


def _use_scheme(page, scheme):
    page.emulate_media(color_scheme=scheme)
    page.evaluate(SWITCH_ADMIN_THEME, scheme == "dark")


def assert_accessible(page, within=None):
    """The page as it stands meets WCAG 2.2 AA in light and dark, and does not scroll sideways."""
    page.wait_for_load_state()
    if not page.evaluate("'axe' in window"):
        page.evaluate(Axe().axe_script)  # unlike a script tag, it needs no leave from the policy
    problems = _violations(page, WCAG_22_AA, within)
    _use_scheme(page, "dark")
    problems += [f"dark {problem}" for problem in _violations(page, COLOUR_RULES, within)]
    _use_scheme(page, "light")
    if (extra := page.evaluate("document.documentElement.scrollWidth - innerWidth")) > 0:
        problems.append(f"scrolls sideways by {extra} px")
    assert not problems, "\n".join([page.url, *problems])
