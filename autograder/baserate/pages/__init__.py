"""What people read: terminal tables, feedback pages and the class report."""
