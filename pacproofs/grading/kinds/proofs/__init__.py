"""The parts of a proof question: reading an answer, marking it, and telling students how to write one."""
