"""Finding a student's code and prose, and making a Program of the code. Nothing here runs it."""
