# A first experiment on small maps. It takes a second or two.

cases: 50

maps:
  - ../maps/keep-80.map
  - ../maps/caves-48.map
  - ../maps/maze-41.map

contenders:
  ea:
    sweep:
      elitism_ratio: [0.1, 0.25, 0.5]
  weighted: {use: astar, weight: 1.5}
