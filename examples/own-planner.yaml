# exp run examples/own-planner.yaml --allow-commands

cases: 30
maps: [../maps/keep-80.map]

contenders:
  python:
    use: command
    command: [python3, planner.py]
    sweep:
      params.weight: [1, 1.5, 3]
