"""Any class, with labels that no member need fit: the models `agnostic` and `any-distribution`."""
