"""The command line. Everything that prints lives here."""
