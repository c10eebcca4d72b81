"""The formula language: its tree, its parser, its vocabulary and its printed forms."""
