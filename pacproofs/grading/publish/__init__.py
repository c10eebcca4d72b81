"""What an instructor sends out: the starter, the handout and the exports. None may give a key away."""
