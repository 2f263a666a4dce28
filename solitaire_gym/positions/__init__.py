"""Positions as plain JSON data: reading, checking and writing them."""
