"""Grading: from folders of submitted files to results."""
