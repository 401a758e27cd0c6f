from tests.web.access import EVERYONE, Rule

RULES = [Rule("GET /health", EVERYONE)]
