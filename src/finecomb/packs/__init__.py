"""Fields with their trained models: finding passages, answering questions, stating facts.

Nothing is imported here, so that a review can read `manifest` without loading any model's libraries.
"""
