# A* against the evolutionary planner (EA) on two maps from Baldur's Gate II.
#
#   exp check experiments/baldursgate.yaml    list what would run
#   exp run   experiments/baldursgate.yaml    run it, with the live dashboard

name: baldursgate      # names the result folder
seed: 2017             # seeds the planners: the same seed gives the same paths
case_seed: 0           # seeds the choice of starts and goals
cases: 100             # starts and goals per map
repeats: 1             # trials per case, for a planner that uses randomness
corner_cutting: false  # no planner may step diagonally past a blocked cell
trace: true            # record how the EA's paths improve, for curves.csv

# Moving AI maps are downloaded on first use. If that fails, exp uses the stand-in map and says so.
maps:
  - movingai: bgmaps/AR0704SR
    stand_in: ../maps/keep-80.map    # a path is relative to this file's folder
  - movingai: bg512/AR0700SR
    stand_in: ../maps/town-512.map

# Every contender is compared with the baseline. A* keeps to grid steps, so paths are compared by their grid length.
baseline: astar

contenders:
  ea:                  # a label; without `use:`, it is also the planner's name
    population: 40     # you can set any parameter; the others keep their published defaults
    generations: 100
    sweep:             # every combination is a variant: 2 x 2 x 3 = 12; the published EA is marked (default)
      mutation_weights.correct: [1, 24.75]    # A* repairs are rare, or as likely as each other mutation
      genome_length: [[2, 5], [2, 10]]        # a random initial path has 2 to 5, or 2 to 10, waypoints
      elitism_ratio: [0.1, 0.25, 0.5]         # or a range, such as {from: 0.1, to: 0.5, step: 0.2}
