"""Claims and their results, laid out as docutils nodes. Sphinx prints them, and so does the checker in the page."""
