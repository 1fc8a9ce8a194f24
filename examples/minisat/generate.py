"""Writes random 3-SAT formulas for minisat. With 4.26 clauses a variable, about half of them can be satisfied."""

import argparse
import random
from pathlib import Path

CLAUSES_PER_VARIABLE = 4.26


def formula(variables: int, rng: random.Random) -> str:
    """A formula in DIMACS format."""
    clauses = round(variables * CLAUSES_PER_VARIABLE)
    lines = [f"p cnf {variables} {clauses}"]
    for _ in range(clauses):
        literals = [variable * rng.choice([-1, 1]) for variable in rng.sample(range(1, variables + 1), 3)]
        lines.append(" ".join(map(str, [*literals, 0])))
    return "\n".join(lines) + "\n"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--variables", type=int, default=100)
    parser.add_argument("--count", type=int, default=30)
    parser.add_argument("--seed", type=int, default=0)
    flags = parser.parse_args()

    rng = random.Random(flags.seed)
    flags.folder.mkdir(parents=True, exist_ok=True)
    for number in range(flags.count):
        (flags.folder / f"{number:04}.cnf").write_text(formula(flags.variables, rng))


if __name__ == "__main__":
    main()
