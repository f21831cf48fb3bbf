"""Certified facts about Boolean functions built from halfspaces."""

from importlib import import_module
from typing import TYPE_CHECKING

# Each name loads its package on first use, so that `hsproof check` never waits for a solver.
_HOMES = {
    "InputError": "kernel.errors",
    "LimitError": "kernel.errors",
    "function": "reports.description",
    "sign_approximant": "approximation",
    "ptf": "constructions",
    "threshold_degree": "degree",
    "approximate_degree": "degree",
    "minimal_weight": "weight",
    "spectrum": "fourier",
    "prove": "inequalities",
    "minimize": "inequalities",
    "maximize": "inequalities",
    "census": "enumeration",
    "audit": "paper",
    "check": "checking",
    "export": "reports.exports",
}
__all__ = list(_HOMES)

if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in _HOMES:
            raise AttributeError(f"module 'hsproof' has no attribute {name!r}")
        return getattr(import_module(f"hsproof.{_HOMES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__
