"""The link check finds what is broken, and the index leads to every page."""

import tempfile
import unittest
from pathlib import Path

from links import broken, links

DOCS = Path(__file__).resolve().parents[2] / "docs"


class Links(unittest.TestCase):
    def test_only_a_missing_file_or_heading_is_reported(self) -> None:
        with tempfile.TemporaryDirectory() as folder:
            page = Path(folder, "page.md")
            Path(folder, "other.md").write_text("# The `load` tool's use\n## Twice\n## Twice\n")
            page.write_text(
                "# Top\n"
                "[a](#top) [b](other.md#the-load-tools-use) [c](other.md#twice-1)\n"
                "[d](https://example.com/gone.md) `[e](code.md)`\n\n"
                "| [f](gone.md) | ![g](gone.png) |\n|---|---|\n| [h](other.md#gone) | [i](#twice) |\n"
            )
            self.assertEqual(
                [problem.removeprefix(f"{page}: ") for problem in broken(page)],
                [
                    "gone.md: no such file",
                    "gone.png: no such file",
                    "other.md#gone: no such heading",
                    "#twice: no such heading",
                ],
            )

    def test_the_index_lists_every_page(self) -> None:
        index = DOCS / "README.md"
        listed = {DOCS / link for link in links(index)}
        self.assertEqual(set(DOCS.rglob("*.md")) - listed, {index})
