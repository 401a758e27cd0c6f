"""Time targets and drill sets, each in a fresh process: `python scripts/benchmark_language.py`."""

import subprocess
import sys

CASES = {
    "Two syllables of pinyin": "target.readings('dong1 xi5')",
    "Two characters": "target.readings('东西')",
    "Twenty characters": "target.readings('他长得很高我们还想一起去银行买东西再回家')",
    "The list of sets": "sets.builtin_sets.__wrapped__()",
    "The largest set's items": "list(sets.builtin_sets()['hsk3-7'].items)",
    "A PSC mock form": "psc.mock_form(1)",
}
PROGRAM = """
import resource, time
from webapp.mandarin import psc, sets, target
def peak_mb(): return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
def cpu_ms():
    start = time.process_time()
    {case}
    return 1000 * (time.process_time() - start)
before_mb = peak_mb()
print(f"{{cpu_ms():.1f}} ms | {{cpu_ms():.1f}} ms | {{peak_mb() - before_mb:.0f}} MB")
"""


def main() -> None:
    print("| Case | First call | Again | Memory added |\n|---|---|---|---|")
    for name, case in CASES.items():
        command = [sys.executable, "-c", PROGRAM.format(case=case)]
        print(f"| {name} | {subprocess.check_output(command, text=True).strip()} |")


if __name__ == "__main__":
    main()
