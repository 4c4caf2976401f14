"""From a failed check to an Explanation. Nothing here touches points."""
