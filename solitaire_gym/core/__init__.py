"""One game, what its player knows, and batches of games. The environments are shells over it."""
