"""The kinds of question. Each is made from its table, and marks one answer."""
