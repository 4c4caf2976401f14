"""The learner's side: pytest feedback, workspaces, hints and lesson notebooks."""
