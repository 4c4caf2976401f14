"""Where a student stands, and when their score is held back for a person."""
