"""Running an answer for grading: in another process, confined, with only plain data back."""
