from tests.support.access import EVERYONE, Rule

RULES = [Rule("GET /health", EVERYONE), Rule("GET /connect", EVERYONE)]
