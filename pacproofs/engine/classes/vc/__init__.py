"""The VC dimension of a [[class]]: a search for its ends, and untrusted tactics that make them theorems."""
