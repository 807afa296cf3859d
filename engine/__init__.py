"""Rule tables, recordings, situation trees, and the generator and parser that share them."""
