"""The index of a folder's debriefs, by sortie and by pilot."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping

from markupsafe import Markup

from skygram.batches.markup import link, page, table, tag
from skygram.workers import Row


def index_page(title: str, sorties: Mapping[str, Row]) -> str:
    return page(f"Debriefs: {title}", _sections(sorties))


def _sections(sorties: Mapping[str, Row]) -> Iterator[Markup]:
    done = {name: row for name, row in sorties.items() if "error" not in row}
    if done:
        yield tag("h2", "By sortie")
        headings = [
            "Sortie",
            "Start (UTC)",
            "Minutes",
            "Mission",
            "Aircraft",
            "Lost",
            "Met",
            "Failed or broken",
            "Notes",
        ]
        yield table(headings, (_sortie(name, row) for name, row in done.items()))
    if len(done) < len(sorties):
        yield tag("h2", "Not debriefed")
        yield table(["Sortie", "Cause"], ([name, row["error"]] for name, row in sorties.items() if name not in done))
    if done:
        yield tag("h2", "By pilot")
        yield tag("p", "Aircraft of the side under review, by the recording's Pilot, or else by callsign.")
        yield table(["Pilot", "Roles", "Shots", "Kills", "Lost", "Sorties, with the moments to discuss"], _pilots(done))


def _sortie(name: str, row: Row) -> list[object]:
    verdicts = Counter(verdict for _, verdict in row["verdicts"])
    met = verdicts["achieved"] + verdicts["kept"]
    faults = [title for title, verdict in row["verdicts"] if verdict in ("failed", "broken")]
    score = f"{met} of {met + len(faults)}" + f", {verdicts['unknown']} unknown" * bool(verdicts["unknown"])
    own = _own(row)
    return [
        link(name, row["page"]),
        row["start"] or "",
        row["minutes"],
        row["mission"] or "",
        len(own),
        sum(pilot["lost"] for pilot in own),
        score if verdicts else "",
        "\n".join(faults),
        "\n".join(row["notes"]),
    ]


def _own(row: Row) -> list[Row]:
    return [pilot for pilot in row["pilots"] if row["side"] in (None, pilot["side"]) or pilot["side"] is None]


def _pilots(sorties: Mapping[str, Row]) -> Iterator[list[object]]:
    flown: dict[str, list[tuple[Markup, Row]]] = defaultdict(list)
    for name, row in sorties.items():
        for pilot in _own(row):
            flown[pilot["name"]].append((link(name, row["page"]), pilot))
    for name, outings in sorted(flown.items()):
        roles = ", ".join(dict.fromkeys(filter(None, (pilot["role"] for _, pilot in outings))))
        totals = (sum(pilot[key] for _, pilot in outings) for key in ("shots", "kills", "lost"))
        points = ((sortie, "; ".join(dict.fromkeys(pilot["points"]))) for sortie, pilot in outings)
        yield [name, roles, *totals, Markup("\n").join(sortie + (text and f": {text}") for sortie, text in points)]
