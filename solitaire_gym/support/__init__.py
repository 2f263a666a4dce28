"""Plumbing that knows nothing of cards: checks on values, files, threads and English."""
