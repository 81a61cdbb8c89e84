"""Contract review for M&A due diligence."""
