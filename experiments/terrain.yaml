# On terrain with costs, jump point search cannot be used and A* is slower. Does evolution win there?
# docs/reference/performance.md has the answer, and docs/guides/levels.md shows how to use your own level.

cases: 100

maps:
  - generate: {style: terrain, size: [128, 512]}    # roads cost 0.5, grass 1, forest 3 and water 8

baseline: {use: astar, smooth: true}    # also the memetic planner's first path, with no evolution

contenders:
  ea:
  memetic:
  theta:
  greedy:
