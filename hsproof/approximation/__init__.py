"""Rational and polynomial approximants to the sign function."""

from hsproof.approximation.sign import Approximant, sign_approximant

__all__ = ["Approximant", "sign_approximant"]
