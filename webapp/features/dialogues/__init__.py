"""Dialogues, in which the voice takes one part and the learner the other."""
