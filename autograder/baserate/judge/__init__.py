"""From checks to a TaskResult: the driver, scoring, follow-through and the pool of judges."""
