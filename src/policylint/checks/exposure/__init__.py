"""What the checks of unintended actions share: what allows reach, and what guards mean."""
