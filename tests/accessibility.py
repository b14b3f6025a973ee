"""Run axe-core over a page, and keep the faults that are ours to fix."""

from importlib.resources import files

_AXE = (files("axe_playwright_python") / "axe.min.js").read_text(encoding="utf-8")
# Faults in Streamlit's own markup: each rule, with the elements that are excused from it.
STREAMLITS = {
    "list": '[data-testid="stSidebarNavItems"]',
    "listitem": '[data-testid="stSidebarNavItems"] li',
    "presentation-role-conflict": '[data-testid="stFileUploaderDropzone"]',
}
_RUN = """async (excused) => {
  const { violations } = await axe.run({ resultTypes: ["violations"], elementRef: true });
  return violations.flatMap(({ id, nodes }) => nodes
    .filter(({ element }) => !(id in excused && element.matches(excused[id])))
    .map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`));
}"""


def accessibility_faults(page):
    """One line for each fault on the page as it stands. Assert that the list is empty."""
    if not page.evaluate("'axe' in window"):
        page.evaluate(_AXE)
    return page.evaluate(_RUN, STREAMLITS)
