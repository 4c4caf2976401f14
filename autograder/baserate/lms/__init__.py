"""Canvas and Moodle: their downloads in, their grade sheets out."""
