"""Installing this very kit in a container: Gradescope's, or an instructor's own."""
