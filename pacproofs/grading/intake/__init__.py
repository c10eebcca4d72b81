"""From what students hand in, and what platforms download, to the work of one student."""
