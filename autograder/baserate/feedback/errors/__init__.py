"""What an error or a warning means. This runs in the worker, where the variables are."""
