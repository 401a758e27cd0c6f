"""Tonetrace: Mandarin tone practice."""
