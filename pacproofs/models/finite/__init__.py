"""Any finite class: the model `finite`."""
