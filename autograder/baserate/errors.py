"""The errors that reach a person as one line, without a traceback."""


class UserError(Exception):
    """Bad input. The message names the cause and, where there is one, the fix."""


class GraderFault(Exception):
    """The grader failed. The submission stays ungraded: this is never a learner's zero."""
