"""A planner of your own for exp: weighted A*, talking JSON lines. See own-planner.yaml."""

import heapq
import json
import math
import sys


def plan(world, start, goal):
    rows, weight = world["rows"], world["params"].get("weight", 1)

    def is_free(x, y):
        return 0 <= x < world["width"] and 0 <= y < world["height"] and rows[y][x] == "."

    queue, parents = [(0, 0, start, None)], {}
    while queue:
        _, cost, cell, parent = heapq.heappop(queue)
        if cell in parents:
            continue
        parents[cell] = parent
        if cell == goal:
            path = [goal]
            while parents[path[-1]]:
                path.append(parents[path[-1]])
            return {"waypoints": path[::-1], "expansions": len(parents)}
        x, y = cell
        for step in [(x + dx, y + dy) for dx in (-1, 0, 1) for dy in (-1, 0, 1)]:
            passes = world["corner_cutting"] or (is_free(step[0], y) and is_free(x, step[1]))
            if step not in parents and is_free(*step) and passes:
                there = cost + math.dist(cell, step)
                heapq.heappush(queue, (there + weight * math.dist(step, goal), there, step, cell))
    return {"waypoints": None}


for line in sys.stdin:
    message = json.loads(line)
    if message["type"] == "map":
        world, reply = message, {"ready": True}
    else:
        reply = plan(world, tuple(message["start"]), tuple(message["goal"]))
    print(json.dumps(reply), flush=True)
