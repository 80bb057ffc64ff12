import re

from tests.docs.pages import PAGES, ROOT, prose


def links(path):
    for link in re.findall(r"\]\((?!https?:)([^)]+)\)", prose(PAGES[path])):
        file, _, anchor = link.partition("#")
        yield (path.parent / file).resolve() if file else path, anchor


def anchors(path):
    headings = re.findall(r"^#+ (.+)", prose(PAGES[path]), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading).lower().replace(" ", "-") for heading in headings}


def test_every_link_leads_to_a_file_and_a_heading_that_exist():
    broken = [
        f"{path.name}: {target.name}#{anchor}"
        for path in PAGES
        for target, anchor in links(path)
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert broken == []


def test_the_readme_leads_to_every_page():
    readme = ROOT / "README.md"
    assert set(PAGES) - {target for target, _ in links(readme)} == {readme}
