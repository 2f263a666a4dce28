"""The plain Python step that checks a declaration and turns it into the engine's tables."""
