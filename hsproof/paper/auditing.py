"""`audit`: choose entries, run their checks side by side, and judge them."""

import difflib
from collections.abc import Iterable, Sequence

import msgspec

from hsproof.enumeration.executors import check_placement, run_shards
from hsproof.kernel.errors import InputError
from hsproof.paper.checks import Check, Inconclusive, Outcome
from hsproof.paper.entries import Entry, Paper
from hsproof.paper.findings import Audit, Finding
from hsproof.paper.kos import KOS
from hsproof.paper.lecture import LECTURE
from hsproof.support.extras import MissingExtra
from hsproof.support.numbers import abridged

PAPERS = (KOS, LECTURE)
# So few checks are done before other processes have started.
_FEW_CHECKS = 20
_SUGGESTED = 6


def audit(
    *ids: str | Iterable[str],
    deep: bool = False,
    workers: int | None = None,
    papers: Sequence[Paper] = PAPERS,
) -> Audit:
    """Compute a verdict for each entry with one of these ids, or for all of them.

    "kos-18/" names a statement together with its steps, and "kos" a whole paper. `deep` widens the
    finite ranges. An entry that fails to run has an `error`, and does not stop the others.

    >>> report = audit("kos-16/constant", "kos-26")
    >>> [claim.verdict for claim in report.claims]
    ['proved', 'refuted']
    >>> report["kos-26"].repair.verdict
    'checked'
    """
    check_placement(None, workers)
    named = [id for each in ids for id in (each if isinstance(each, list | tuple) else [each])]
    entries = _chosen([entry for paper in papers for entry in paper.entries], named)
    checks = list(dict.fromkeys(check.sized(deep) for entry in entries for check in entry.checks))
    workers = workers or (1 if len(checks) <= _FEW_CHECKS and not deep else None)
    known = {
        checks[index]: msgspec.json.decode(outcome, type=Outcome)
        for index, outcome in run_shards("audit", _attempt, checks, workers=workers)
    }
    full = bool(named) and len(entries) <= _FEW_CHECKS
    return Audit(papers, [Finding(entry, known, deep) for entry in entries], deep, full)


def _attempt(check: Check) -> bytes:
    try:
        outcome = check.run()
    except MissingExtra as error:
        outcome = Outcome(missing=str(error))
    except (Inconclusive, InputError) as error:
        outcome = Outcome(error=str(error))
    except Exception as error:  # Even a bug in one prover must leave the other entries standing.
        outcome = Outcome(error=f"{type(error).__name__}: {error}")
    return msgspec.json.encode(outcome)


def _chosen(entries: list[Entry], ids: Sequence[object]) -> list[Entry]:
    chosen: dict[str, Entry] = {}
    for given in ids:
        id = str(given).strip().lower()
        matching = [
            entry
            for entry in entries
            if id in (entry.id, entry.id.partition("/")[0] + "/", entry.id.partition("-")[0])
        ]
        if not matching:
            near = ", ".join(_near(id, entries))
            hint = f"near matches: {near}" if near else "`hsproof audit --list` gives them all"
            raise InputError(f"no entry has the id {abridged(str(given), 60)!r}; {hint}")
        chosen |= {entry.id: entry for entry in matching}
    return list(chosen.values()) if ids else entries


def _near(id: str, entries: list[Entry]) -> list[str]:
    """Ids that look like it, or have its number, or whose statements quote it."""
    ids = [entry.id for entry in entries]
    number = id.rpartition("-")[2].rpartition(" ")[2]
    near = [each for each in ids if each.rpartition("-")[2] == number]
    near += difflib.get_close_matches(id[:100], ids, _SUGGESTED, 0.6)
    near += [each.id for each in entries if id and id in f"{each.id} {each.statement.text.lower()}"]
    return list(dict.fromkeys(near))[:_SUGGESTED]
