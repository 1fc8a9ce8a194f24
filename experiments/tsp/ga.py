"""A small genetic algorithm for the travelling salesman problem. It knows nothing about exp.

It reads a file with the x and y of one city on each line, and prints each tour length that is the best so far.
"""

import argparse
import math
import random
from pathlib import Path

Tour = list[int]


def crossover(first: Tour, second: Tour, rng: random.Random) -> Tour:
    """Order crossover: a stretch of `first`, and then the other cities in the order of `second`."""
    start, end = sorted(rng.sample(range(len(first) + 1), 2))
    stretch = first[start:end]
    taken = set(stretch)
    return stretch + [city for city in second if city not in taken]


def mutate(tour: Tour, mutation: str, rng: random.Random) -> None:
    a, b = sorted(rng.sample(range(len(tour)), 2))
    if mutation == "swap":
        tour[a], tour[b] = tour[b], tour[a]
    else:
        tour[a : b + 1] = reversed(tour[a : b + 1])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("cities", type=Path)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--population", type=int, default=40)
    parser.add_argument("--mutation", choices=["swap", "reverse"], default="swap")
    parser.add_argument("--evaluations", type=int, default=2000)
    flags = parser.parse_args()

    rng = random.Random(flags.seed)
    cities = [tuple(map(float, line.split())) for line in flags.cities.read_text().splitlines()]
    distances = [[round(math.dist(a, b)) for b in cities] for a in cities]
    population: list[tuple[int, Tour]] = []
    best = math.inf
    for _ in range(flags.evaluations):
        if len(population) < flags.population:
            tour = rng.sample(range(len(cities)), len(cities))
        else:
            (_, first), (_, second) = (min(rng.choices(population, k=2)) for _ in range(2))
            tour = crossover(first, second, rng)
            mutate(tour, flags.mutation, rng)

        length = sum(distances[tour[index - 1]][city] for index, city in enumerate(tour))
        population.append((length, tour))
        if len(population) > flags.population:
            population.remove(max(population))
        if length < best:
            best = length
            print(f"length {length}", flush=True)
    print("tour", *min(population)[1])


if __name__ == "__main__":
    main()
