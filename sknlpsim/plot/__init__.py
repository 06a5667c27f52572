"""Pictures of what the estimators find; needs the ``plot`` extra."""
