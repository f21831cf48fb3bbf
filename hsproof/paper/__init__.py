"""The audit: a paper's statements as data, each with a verdict computed by the provers."""

from hsproof.paper.auditing import PAPERS, audit
from hsproof.paper.checks import Claim, Extreme
from hsproof.paper.entries import Constant, Entry, Fault, Paper, repair
from hsproof.paper.findings import Audit, Finding

__all__ = [
    "PAPERS",
    "Audit",
    "Claim",
    "Constant",
    "Entry",
    "Extreme",
    "Fault",
    "Finding",
    "Paper",
    "audit",
    "repair",
]
