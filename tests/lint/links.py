"""Checks that each relative link in these Markdown files names a file, and a heading, that exist.

python tests/lint/links.py FILE...
"""

import re
import sys
from collections import Counter
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from pathlib import Path
from urllib.parse import unquote, urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token


@cache
def blocks(page: Path) -> list[Token]:
    return MarkdownIt().enable("table").parse(page.read_text(encoding="utf-8"))


def links(page: Path) -> Iterator[str]:
    for block in blocks(page):
        for token in block.children or []:
            if target := token.attrGet("href") or token.attrGet("src"):
                yield str(target)


@cache
def anchors(page: Path) -> set[str]:
    """The anchors that GitHub gives to a page's headings, and those of its HTML."""
    found = set(re.findall(r'<a (?:id|name)="([^"]+)"', page.read_text(encoding="utf-8")))
    seen: Counter[str] = Counter()
    for opening, heading in pairwise(blocks(page)):
        if opening.type == "heading_open":
            parts = heading.children or []
            text = "".join(part.content for part in parts if part.type in ("text", "code_inline"))
            anchor = re.sub(r"[^\w\- ]", "", text.lower()).replace(" ", "-")
            found.add(f"{anchor}-{seen[anchor]}" if seen[anchor] else anchor)
            seen[anchor] += 1
    return found


def broken(page: Path) -> Iterator[str]:
    for link in links(page):
        url = urlsplit(link)
        if url.scheme or url.netloc:
            continue
        target = (page.parent / unquote(url.path) if url.path else page).resolve()
        if not target.exists():
            yield f"{page}: {link}: no such file"
        elif url.fragment and target.suffix == ".md" and unquote(url.fragment) not in anchors(target):
            yield f"{page}: {link}: no such heading"


if __name__ == "__main__":
    problems = [problem for name in sys.argv[1:] for problem in broken(Path(name))]
    sys.exit("\n".join(problems) or None)
