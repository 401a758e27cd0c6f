"""The class and its assignment are the teacher's, from classroom.py."""

from tests.web.access import Rule

RULES = [
    Rule("GET /assignments/{assignment}/results.csv", "teacher"),
    Rule("GET /assignments/{assignment}/results.xlsx", "teacher"),
    Rule("GET /classes/{classroom}/corpus.zip", "teacher"),
]
