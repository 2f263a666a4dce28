"""What a player is, the simple ones, and making any of them."""
