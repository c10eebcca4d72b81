"""The search for a proof. Nothing here is trusted: it can only ask the kernel."""
