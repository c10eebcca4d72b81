"""Plumbing that every other folder uses: files, limits on work, interrupts and worker processes."""
