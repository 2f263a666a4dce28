"""Players, training, a solver and a benchmark for solitaire_gym."""
