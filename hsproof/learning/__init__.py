"""The three learning algorithms, with their error measured exactly."""

from importlib import import_module
from typing import TYPE_CHECKING

from hsproof.learning.automata import product_automaton
from hsproof.learning.low_degree import learn_low_degree
from hsproof.learning.methods import learn
from hsproof.learning.queries import learn_automaton
from hsproof.learning.threshold import learn_ptf

__all__ = [
    "LowDegreeClassifier",
    "NoConsistentPolynomial",
    "PolynomialThresholdClassifier",
    "learn",
    "learn_automaton",
    "learn_low_degree",
    "learn_ptf",
    "product_automaton",
]

if TYPE_CHECKING:
    from hsproof.learning.classifiers import (
        LowDegreeClassifier,
        NoConsistentPolynomial,
        PolynomialThresholdClassifier,
    )
else:
    # The classifiers load on first use, as scikit-learn is optional and slow to import.
    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'hsproof.learning' has no attribute {name!r}")
        return getattr(import_module("hsproof.learning.classifiers"), name)
