# A first experiment on small maps. It takes a second or two.

cases: 40

maps:
  - ../maps/keep-80.map
  - ../maps/caves-48.map
  - ../maps/maze-41.map

contenders:
  ea:
    sweep:
      elitism_ratio: [0.1, 0.25, 0.5]
  smoothed: {use: astar, smooth: true}
