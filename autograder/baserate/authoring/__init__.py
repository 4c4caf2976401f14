"""For authors: deriving the public files of an exercise, and proving that it grades rightly."""
