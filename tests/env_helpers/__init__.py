"""What the tests of the environments share."""
