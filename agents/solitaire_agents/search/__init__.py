"""The "search" agent: a tree search over what the player knows, guided by the policy."""
