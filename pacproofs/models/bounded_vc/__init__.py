"""Any class of a bounded VC dimension: the model `vc`."""
