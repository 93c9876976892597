package python_test

import (
	"testing"

	"github.com/riverhead-lineage/riverhead/parsers/lang/program/programtest"
	"github.com/riverhead-lineage/riverhead/parsers/lang/python"
)

var suite = programtest.Suite{Language: python.Language, Around: "x = %s\n", Sample: `import os.path as p, sys
from ..lib import (a, b as c)
from names import *

@task(retries=2)
async def load(day: str, /, *rest, limit: int = 10, **more) -> list[str]:
    """Loads a day."""
    global total
    rows = {k: v for k, v in more.items() if v is not None}
    first, *others = [n ** 2 for n in range(3)][::-1]
    with open(r"a\b") as f, lock:
        text = f"{day!r:>{limit}} {{x}} {rows['k']}" 'end' \
            '''more
            lines'''
    try:
        await run(*rest, key=lambda x, y=1: x if y else -x, **rows)
    except (KeyError, OSError) as e:
        raise Failed() from e
    finally:
        del rows["k"]; total += 1.5e3
    while (n := next(it)) not in seen:
        yield n
    match day:
        case "mon" | "tue":
            return []
        case _:
            assert day, "no day"

class Old(Base, metaclass=Meta):
    size: int = 0x10
    def show(self):  # in Python 2
        print "size %d" % self.size
`}

func TestParse(t *testing.T) { suite.Run(t) }

func FuzzParse(f *testing.F) { suite.Fuzz(f) }
