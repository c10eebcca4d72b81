"""Every function on a finite domain, with any learner: the model `any-learner`."""
