"""Looking at a learner's code as it runs, to say in terms of its own values what went wrong."""
