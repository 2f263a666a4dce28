"""The network that reads the piles, without torch: the graph that it is shown, and its design."""
