"""Compiled arithmetic for training on a CPU, where torch spends most of a small network's time
on moving its numbers between operations."""
