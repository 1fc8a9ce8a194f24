# Finds the EA's best settings when it may use 500 evaluations and at most 3 times as many expansions as A*.
#
#   exp tune experiments/tune.yaml

maps: [../maps/keep-80.map, ../maps/town-512.map]
cases: 300      # per map for the search; the winner is confirmed on another 300
budget: 1000    # how many trials the contenders may use in the search

# The EA's paths are straight lines, so it is compared with an A* whose paths are smoothed into straight lines too.
baseline: {use: astar, smooth: true}

objective:
  metric: line_length
  limits: {expansions: 3x, failed: 1%}    # a limit on `time` works too, but the result is then not repeatable

contenders:
  ea:
    generations: 100000
    max_evaluations: 500
    tune:
      population: {from: 4, to: 200, scale: log}    # whole numbers, because population is an integer
      elitism_ratio: {from: 0, to: 0.9}
      mutation_rate: {from: 0, to: 1}
      mutation_weights.correct: {from: 0.1, to: 100, scale: log}
      genome_length: [[2, 5], [2, 10], [4, 20]]     # a list means: choose one of these
