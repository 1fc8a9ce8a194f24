# The tower puzzle: a genetic algorithm and simulated annealing against random legal moves.
# The rules and every parameter are in docs/reference/towers.md.
kind: towers
seed: 2009
cases: 50                  # each case is a new attempt at the same empty board
trace: true                # record how the scores of `ga` and `anneal` rise, for curves.csv

maps:
  - board: 4               # 4 x 4; the best known score is 49
  - board: 5               # the size in the original game; the best known score is 81

baseline: random

contenders:
  ga:                      # evolves the list of moves
    sweep:
      mutation_rate: [0.25, 0.5, 0.75]
  anneal: {}               # anneals the finished board, then works out the moves
  many_walks:              # does `ga` beat random search? This gets about as much time as `ga`
    use: random
    walks: 15000
