"""Listening drills: hear a word, and say which tone it had."""
