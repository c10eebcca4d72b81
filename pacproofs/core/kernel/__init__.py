"""The only maker of theorems."""
