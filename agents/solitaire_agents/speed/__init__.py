"""Timing every interface, beside OpenSpiel's Klondike."""
