name: example
kind: pathfinding
seed: 1
case_seed: 0
cases: 30
repeats: 1
timings: 3
corner_cutting: false
maps:
- file: maps/keep-80.map
  name: keep-80
  case_file: cases.csv
  cases: 30
- file: maps/caves-48.map
  name: caves-48
  case_file: cases.csv
  cases: 30
baseline:
  use: astar
  heuristic: octile
  weight: 1.0
  smooth: false
contenders:
  ea:
    use: ea
    population: 40
    generations: 100
    genome_length:
    - 2
    - 5
    random_init_ratio: 0.5
    elitism_ratio: 0.25
    tournament_ratio: 0.25
    crossover_rate: 0.75
    mutation_rate: 0.25
    mutation_weights:
      add: 24.75
      delete: 24.75
      change: 24.75
      shorten: 24.75
      correct: 24.75
    collision_penalty: 1000.0
    repair_heuristic: octile
    max_evaluations: null
    patience: null
  memetic:
    use: memetic
    population: 4
    generations: 12
    crossover_rate: 1.0
    patience: 4
