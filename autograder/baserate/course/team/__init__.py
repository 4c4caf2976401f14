"""Marking written answers as a team: workbooks out, and marks back in."""
