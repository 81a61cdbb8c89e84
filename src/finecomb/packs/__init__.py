"""Fields with their trained models."""
