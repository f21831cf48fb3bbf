"""Results for other readers: descriptions, LaTeX, Lean and plots."""
