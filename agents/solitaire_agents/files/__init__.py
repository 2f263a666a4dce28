"""Games in files: replays, position files and text boards."""
