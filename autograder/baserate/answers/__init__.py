"""Running an answer: the same code in a learner's pytest and in the grader's worker."""
