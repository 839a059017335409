"""Statements of the tensor and linalg dialects."""
