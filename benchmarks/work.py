"""List the families and levels whose draws differ in work: `work.py [FAMILY...]`."""

import sys

import pencilml
from pencilml._catalogue import INSTALLED
from pencilml.generator.work import unequal_work

DRAWS = 20


def main() -> None:
    found = False
    for family in sys.argv[1:] or pencilml.families():
        blueprint = INSTALLED.load(family)
        for level in blueprint.info.levels:
            for difference in unequal_work([blueprint.draw(seed, level) for seed in range(DRAWS)]):
                print(f"{family}, {level}: {difference}")
                found = True
    sys.exit(found)


if __name__ == "__main__":
    main()
