"""An nbgrader course: setting it up, grading into its gradebook, and getting grades out."""
