"""The walls around a worker in grading. They need Linux."""
