# A genetic algorithm in Python (ga.py) beside the built-in EA, with a convergence curve for each.
#
#   exp run examples/ga.yaml --allow-commands --out results/ga
#   exp report results/ga

cases: 20
trace: true
maps: [../maps/caves-48.map]

contenders:
  ea:
  ga:
    use: command
    command: [python3, ga.py]
    files: [ga.py, exp_planner.py]
    params: {population: 20, generations: 30}
