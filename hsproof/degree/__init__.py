"""Threshold degree and approximate degree, proved from both sides."""
