"""Advice for a person: the best few moves in words, each with its chance of winning."""
