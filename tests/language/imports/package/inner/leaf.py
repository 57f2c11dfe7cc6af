"""The leaf."""
