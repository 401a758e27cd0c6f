"""Hearing the target: native recordings, and the learner's own voice corrected."""
