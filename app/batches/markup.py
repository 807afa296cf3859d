"""Plain HTML pages. Every text is escaped unless it is already `Markup`."""

from collections.abc import Iterable
from urllib.parse import quote

from markupsafe import Markup, escape

_PAGE = Markup("""<!doctype html>
<html lang="en"><meta charset="utf-8"><meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>{title}</title>
<style>
body {{ font: 15px/1.5 Inter, system-ui, sans-serif; color: #1c2733 }}
body {{ max-width: 72rem; margin: 2rem auto; padding: 0 1rem }}
h2 {{ margin-top: 2.2rem }} p {{ color: #4a5a6a; max-width: 48rem }} a {{ color: #1769b5 }}
table {{ border-collapse: collapse; font-variant-numeric: tabular-nums; display: block; overflow-x: auto }}
th, td {{ text-align: left; vertical-align: top; padding: .3rem 1.4rem .3rem 0; border-bottom: 1px solid #dde3e9 }}
td {{ white-space: pre-wrap }} svg {{ max-width: 100%; height: auto }}
</style>
<h1>{title}</h1>
{body}
</html>
""")


def page(title: str, parts: Iterable[Markup]) -> str:
    return str(_PAGE.format(title=title, body=Markup("\n").join(parts)))


def tag(name: str, *content: object) -> Markup:
    return Markup("<{0}>{1}</{0}>").format(name, Markup("").join(map(escape, content)))


def table(headings: Iterable[object], rows: Iterable[Iterable[object]]) -> Markup:
    body = (tag("tr", *(tag("td", cell) for cell in row)) for row in rows)
    return tag("table", tag("tr", *(tag("th", heading) for heading in headings)), *body)


def link(text: str, file: str) -> Markup:
    """To a file in the page's own folder."""
    return Markup('<a href="./{}">{}</a>').format(quote(file), text)
