"""A small genetic algorithm for exp, with its own convergence curve. See ga.yaml."""

from __future__ import annotations

import math
import random

from exp_planner import Case, Cell, Grid, serve


def cost(grid: Grid, path: list[Cell]) -> float:
    segments = [(path[i], path[i + 1]) for i in range(len(path) - 1)]
    return sum(math.dist(a, b) + 100 * grid.illegal_steps(a, b) for a, b in segments)


def breed(grid: Grid, mother: list[Cell], father: list[Cell]) -> list[Cell]:
    """One-point crossover, and then a mutation that adds, moves or removes a waypoint."""
    child = mother[: random.randrange(1, len(mother))] + father[random.randrange(1, len(father)) :]
    index = random.randrange(1, len(child))
    x, y = child[index]
    nearby = (x + random.randint(-8, 8), y + random.randint(-8, 8))
    if index < len(child) - 1 and random.random() < 0.5:
        del child[index]
    if grid.is_free(nearby) and random.random() < 0.7:
        child.insert(index, nearby)
    return child


def plan(grid: Grid, case: Case) -> list[Cell]:
    size = case.params.get("population", 20)
    paths = [[case.start, random.choice(grid.free_cells), case.goal] for _ in range(size)]
    ranked: list[tuple[float, list[Cell]]] = []
    evaluations = 0
    for _ in range(case.params.get("generations", 30)):
        ranked = sorted(ranked + [(cost(grid, path), path) for path in paths])[:size]
        evaluations += len(paths)
        case.best_so_far(evaluations, ranked[0][1])
        paths = [breed(grid, random.choice(ranked)[1], random.choice(ranked)[1]) for _ in range(size)]
    case.report(evaluations=evaluations)
    return ranked[0][1]


if __name__ == "__main__":
    serve(plan)
