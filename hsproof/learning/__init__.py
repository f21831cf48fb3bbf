"""The three learning algorithms, with their error measured exactly."""

from hsproof.learning.automata import product_automaton

__all__ = ["product_automaton"]
