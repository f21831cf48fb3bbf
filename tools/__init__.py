"""Tools that test the checker and the readers. See docs/testing.md."""
