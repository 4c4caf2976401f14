"""An assignment as a Gradescope autograder. It grades without nbgrader or JupyterLab."""
