"""Sample sizes and probabilities, from the claims and from a user's own distribution."""
