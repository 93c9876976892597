"""Renders each case of a file with real Jinja, and fails unless it gives what the case expects."""

import sys
from pathlib import Path

import jinja2


def main(cases: Path) -> int:
    environment = jinja2.Environment(extensions=["jinja2.ext.do", "jinja2.ext.loopcontrols"])
    environment.globals["zip"] = zip
    lines = [line for line in cases.read_text().splitlines() if line and not line.startswith("# ")]
    wrong = 0
    for template, expected in zip(lines[::2], lines[1::2], strict=True):
        rendered = environment.from_string(template).render()
        if rendered != expected:
            print(f"{template}\n  Jinja: {rendered}\n   case: {expected}")
            wrong += 1
    return 1 if wrong else 0


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
