"""Pages: the cards of claims, the figures, and the tools that run in a browser."""
