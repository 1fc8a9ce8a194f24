# The problem on which compare.py compares exp with other tuners.
maps:
  - movingai: bg512/AR0700SR
  - movingai: da2/ht_0_hightown
  - movingai: sc1/BigGameHunters
cases: 300
timings: 1
objective: line_length
contenders:
  ea:
    generations: 100000
    max_evaluations: 500
    tune:
      population: {from: 4, to: 200, scale: log}
      elitism_ratio: {from: 0.0, to: 0.9}
      tournament_ratio: {from: 0.01, to: 1.0}
      crossover_rate: {from: 0.0, to: 1.0}
      mutation_rate: {from: 0.0, to: 1.0}
      random_init_ratio: {from: 0.1, to: 1.0}
      mutation_weights.add: {from: 0.1, to: 100, scale: log}
      mutation_weights.delete: {from: 0.1, to: 100, scale: log}
      mutation_weights.change: {from: 0.1, to: 100, scale: log}
      mutation_weights.shorten: {from: 0.1, to: 100, scale: log}
      mutation_weights.correct: {from: 0.1, to: 100, scale: log}
