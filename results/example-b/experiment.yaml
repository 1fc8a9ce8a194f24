name: example
kind: pathfinding
seed: 0
case_seed: 0
cases: 50
repeats: 1
timings: 3
trace: false
corner_cutting: false
objective:
  metric: grid_length
  penalty: 2.0
  limits: {}
maps:
- file: maps/keep-80.map
  name: keep-80
  case_file: cases.csv
  cases: 50
- file: maps/caves-48.map
  name: caves-48
  case_file: cases.csv
  cases: 50
baseline:
  use: astar
  heuristic: octile
  weight: 1.0
  smooth: false
  noise: 0.0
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
    selection: tournament
    tournament_size: null
    crossover: guided
    smooth: false
  memetic:
    use: memetic
    population: 4
    generations: 40
    crossover_rate: 1.0
    patience: 2
    detour_rate: 0.2
