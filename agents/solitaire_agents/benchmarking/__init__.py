"""Agents by games on the same deals: running, storing and reporting."""
