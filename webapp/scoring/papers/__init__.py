"""Scoring methods from two papers, to measure ours against. docs/papers.md describes them.

Xu et al., "Mandarin Chinese tone recognition with an artificial neural network".
Tang and Yin, "Objective evaluation of the neutral tone in Putonghua proficiency testing".
"""
