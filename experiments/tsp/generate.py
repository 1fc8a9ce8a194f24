"""Writes the instances beside this script, and optima.csv with the length of each one's shortest tour."""

import math
import random
from pathlib import Path

HERE = Path(__file__).parent
INSTANCES_PER_GROUP = 8
CITIES = 18

City = tuple[int, int]


def uniform(rng: random.Random) -> list[City]:
    return [(rng.randrange(1000), rng.randrange(1000)) for _ in range(CITIES)]


def clustered(rng: random.Random) -> list[City]:
    centres = [(rng.randrange(100, 900), rng.randrange(100, 900)) for _ in range(4)]
    return [(x + rng.randrange(-100, 100), y + rng.randrange(-100, 100)) for x, y in rng.choices(centres, k=CITIES)]


def shortest_tour(cities: list[City]) -> float:
    """The exact optimum, by the dynamic programme of Held and Karp. Distances are rounded, as in ga.py."""
    *others, home = cities
    distances = [[round(math.dist(a, b)) for b in others] for a in others]
    from_home = [round(math.dist(home, city)) for city in others]
    # shortest[visited][last] is the length of the shortest path from home through the set `visited` to `last`.
    shortest: list[dict[int, int]] = [{}]
    for visited in range(1, 1 << len(others)):
        shortest.append({})
        for last, row in enumerate(distances):
            if visited >> last & 1:
                paths = shortest[visited ^ 1 << last].items()
                shortest[visited][last] = min([length + row[end] for end, length in paths], default=from_home[last])
    return min(length + from_home[last] for last, length in shortest[-1].items())


def main() -> None:
    rng = random.Random(0)
    rows = ["instance,length"]
    for layout in [uniform, clustered]:
        for number in range(1, INSTANCES_PER_GROUP + 1):
            name, cities = f"{layout.__name__}-{number}.txt", layout(rng)
            (HERE / name).write_text("".join(f"{x} {y}\n" for x, y in cities))
            rows.append(f"{name},{shortest_tour(cities)}")
    (HERE / "optima.csv").write_text("\n".join(rows) + "\n")


if __name__ == "__main__":
    main()
