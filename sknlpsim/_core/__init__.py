"""What the estimators share, whatever they read."""
