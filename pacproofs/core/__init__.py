"""Exact numbers, terms, the strict syntax and the kernel: what every verdict rests on."""
