"""Check that a backend runs Python correctly, and keeps its side of the ABI."""
