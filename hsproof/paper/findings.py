"""Verdicts, worked out from the outcomes of an entry's checks."""

import os
import textwrap
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from hsproof.kernel.errors import InputError
from hsproof.paper.checks import Check, Evidence, Outcome, sized
from hsproof.paper.entries import Entry, Fault, Paper, Statement
from hsproof.support.files import PathLike, write_bytes
from hsproof.support.numbers import abridged
from hsproof.support.results import Result

VERDICTS = ("proved", "checked", "refuted", "not-checkable")
_WIDTH = 100
_LONGEST_LINE = 400


class Judgement(Result):
    """The verdict on one statement. It is None if a check failed to run and none refutes it."""

    keys = ("statement", "verdict", "scope")

    def __init__(self, statement: Statement, known: Mapping[Check, Outcome], deep: bool) -> None:
        self.outcomes = [known[check.sized(deep)] for check in statement.checks]
        self.statement = sized(statement.text, deep)
        self.scope = statement.scope and sized(statement.scope, deep)
        self.verdict: str | None = "proved" if statement.is_general else "checked"
        self.missing = next((each.missing for each in self.outcomes if each.missing), None)
        if any(outcome.refutes for outcome in self.outcomes):
            self.verdict = "refuted"
        elif any(outcome.error for outcome in self.outcomes):
            self.verdict = None
        elif self.missing or not self.outcomes:
            self.verdict = "not-checkable"

    def headline(self) -> str:
        return f"{self.verdict or 'failed'}: {self.statement}"


class Finding(Result):
    """One entry's verdict on this run, with its `certificates`.

    A refuted entry has a `fault`, a `counterexample` and a `repair`. `error` says what failed.
    """

    keys = (
        *("id", "verdict", "statement", "certificates", "scope", "fault", "counterexample"),
        *("repair", "vacuous", "reason", "note", "constant", "error"),
    )

    def __init__(self, entry: Entry, known: Mapping[Check, Outcome], deep: bool) -> None:
        self.entry, self.id, self.own = entry, entry.id, Judgement(entry.statement, known, deep)
        self.verdict, self.statement = self.own.verdict, self.own.statement
        self.scope, self.note = self.own.scope, entry.note
        self.reason = entry.reason or self.own.missing
        self.vacuous = entry.vacuous
        refuting = next((each for each in self.own.outcomes if each.refutes), None)
        self.fault = entry.fault if refuting else None
        self.counterexample = refuting.remark if refuting else None
        self.repair = Judgement(entry.repair, known, deep) if refuting and entry.repair else None
        self.constant: dict[str, str | None] | None = None
        self.values: list[Outcome] = []
        if constant := entry.constant:
            checks = filter(None, (constant.derived, constant.sharpest))
            self.values = [known[check.sized(deep)] for check in checks]
            derived, sharpest, *_ = [*(each.value for each in self.values), None]
            self.constant = {"printed": constant.printed, "derived": derived, "sharpest": sharpest}
        repairs = self.repair.outcomes if self.repair else []
        outcomes = [*self.own.outcomes, *repairs, *self.values]
        errors = [each.error for each in outcomes if each.error]
        errors += [f"the repair is false: {each.remark}" for each in repairs if each.refutes]
        self.error = "; ".join(errors) or None
        stem = self.id.replace("/", "--")
        parts = {"": self.own.outcomes, "repair-": repairs, "value-": self.values}
        self.files: dict[str, Evidence] = {
            f"{stem}.{part}{number}.json": evidence
            for part, listed in parts.items()
            for number, evidence in enumerate((x for each in listed for x in each.evidence), 1)
        }
        self.certificates = list(self.files)

    @property
    def exit_status(self) -> int:
        return 3 if self.error else 0

    def save(self, path: PathLike) -> None:
        """Write the certificates into a folder, and list them under their new paths."""
        try:
            os.makedirs(path, exist_ok=True)
        except OSError as error:
            raise InputError(f"{path}: cannot write: {error.strerror}") from None
        self.certificates = [str(Path(path, name)) for name in self.files]
        for target, evidence in zip(self.certificates, self.files.values(), strict=True):
            write_bytes(target, evidence.certificate.encode())

    def headline(self) -> str:
        return f"{self.id}: {self.verdict or 'FAILED'}" + (f" ({self.fault})" if self.fault else "")

    def details(self) -> list[tuple[str, str]]:
        rows = [
            ("statement", self.statement),
            ("range", self.scope if self.verdict == "checked" else None),
            ("vacuous", self.vacuous),
            ("reason", self.reason),
            *_evidence_rows(self.own.outcomes),
            ("note", self.note),
        ]
        if self.repair:
            rows += [("repair", self.repair.headline()), ("range", self.repair.scope)]
            rows += _evidence_rows(self.repair.outcomes)
        if self.constant:
            values = (f"{name} {value}" for name, value in self.constant.items() if value)
            rows += [("constant", ", ".join(values)), *_evidence_rows(self.values)]
        rows.append(("error", self.error))
        return [(label, _wrapped(text, _WIDTH - 14)) for label, text in rows if text]


class Audit(Result):
    """`claims` holds a `Finding` for each entry, in the papers' order. Index it by id."""

    keys = ("claims", "counts", "deep")

    def __init__(self, papers: Sequence[Paper], claims: list[Finding], deep: bool, full: bool):
        self.papers, self.claims, self.deep, self._full = papers, claims, deep, full
        counts = Counter(claim.verdict for claim in claims)
        self.counts = {verdict: counts[verdict] for verdict in VERDICTS}
        self.failed = [claim for claim in claims if claim.error]

    def __iter__(self) -> Iterator[Finding]:
        return iter(self.claims)

    def __getitem__(self, id: str) -> Finding:
        return {claim.id: claim for claim in self.claims}[id]

    @property
    def exit_status(self) -> int:
        return 3 if self.failed else 0

    def refuted(self, fault: Fault) -> list[Finding]:
        return [claim for claim in self.claims if claim.fault == fault]

    def save(self, path: PathLike) -> None:
        """Write every certificate into a folder, which `check` then accepts."""
        for claim in self.claims:
            claim.save(path)

    def to_html(self) -> str:
        """One page that needs no other file and no network."""
        from hsproof.paper.page import page

        return page(self)

    def headline(self) -> str:
        counts = [f"{count} {verdict}" for verdict, count in self.counts.items() if count]
        failed = [f"{len(self.failed)} failed to run"] * bool(self.failed)
        entries = "1 entry" if len(self.claims) == 1 else f"{len(self.claims)} entries"
        return f"{entries}: {', '.join(counts + failed)}"

    def details(self) -> list[tuple[str, str]]:
        ordered = sorted(self.claims, key=lambda claim: not (claim.error or claim.fault))
        return [(each.id, f"{each.verdict or 'FAILED'}: {each.statement}") for each in ordered]

    def __repr__(self) -> str:
        if self._full:
            summary = [self.headline()] * (len(self.claims) > 1)
            return "\n\n".join([*map(repr, self.claims), *summary])
        sections: dict[str, Sequence[tuple[Finding, str | None]]] = {
            "Failed to run": [(each, each.error) for each in self.failed],
            **{
                f"Refuted: {fault}": [(each, _with_repair(each)) for each in self.refuted(fault)]
                for fault in Fault
            },
            "Vacuous in part": [(each, each.vacuous) for each in self.claims if each.vacuous],
            "Not checkable": [(each, each.reason) for each in self.claims if each.reason],
            "The other entries": [
                (each, textwrap.shorten(each.statement, 58, placeholder=" ..."))
                for each in self.claims
                if not (each.error or each.fault or each.vacuous or each.reason)
            ],
        }
        width = max((len(claim.id) for claim in self.claims), default=0)
        lines = [self.headline()]
        for title, rows in sections.items():
            lines += ["", title] * bool(rows)
            for claim, text in rows:
                start = f"  {claim.id:<{width}}  {claim.verdict or 'FAILED':<13}  "
                words = _wrapped(text or "", max(_WIDTH - len(start), 58))
                lines.append(start + words.replace("\n", "\n" + " " * len(start)))
        return "\n".join([*lines, "", "`hsproof audit ID` shows an entry in full."])


def _with_repair(claim: Finding) -> str:
    repair = f"\nRepair, {claim.repair.headline()}" if claim.repair else ""
    return f"{claim.statement}\nFails: {abridged(claim.counterexample or '', 100)}{repair}"


def _evidence_rows(outcomes: list[Outcome]) -> list[tuple[str, str | None]]:
    rows: list[tuple[str, str | None]] = []
    for outcome in outcomes:
        for each in outcome.evidence:
            rows.append(("certified", abridged(each.proves, _LONGEST_LINE)))
        rows.append(("fails" if outcome.refutes else "measured", outcome.remark))
    return rows


def _wrapped(text: str, width: int) -> str:
    return "\n".join(textwrap.fill(line, width) for line in text.splitlines())
