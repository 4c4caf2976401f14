"""From a Program to a Reply: one worker, one protocol and one way to stop it."""
