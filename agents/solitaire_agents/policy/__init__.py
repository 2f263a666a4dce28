"""Playing from a trained move-scoring network, without torch."""
