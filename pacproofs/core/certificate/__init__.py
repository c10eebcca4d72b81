"""A proof as data: the calls of the kernel that make a theorem, and the terms that they take.

The data is never believed. It can only name calls, and the kernel checks each of them as it would a tactic's.
"""
