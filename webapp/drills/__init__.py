"""Drill sets, prompts, attempts and reviews, which the features share."""
