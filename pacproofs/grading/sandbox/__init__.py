"""Running students' code. `child` and `confine` are copied to its scratch folder, and use only the standard library."""
