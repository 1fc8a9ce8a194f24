# Tunes the EA for good routes. docs/reference/thesis.md has the result.
cases: 50
repeats: 20
timings: 1
objective: good_routes
maps: [{movingai: bg512/AR0700SR}, {movingai: da2/ht_0_hightown}, {movingai: sc1/BigGameHunters}]
contenders:
  ea:
    tune:
      population: {from: 4, to: 200, scale: log}
      generations: {from: 1, to: 200, scale: log}
      elitism_ratio: {from: 0, to: 0.9}
      tournament_ratio: {from: 0.01, to: 1}
      mutation_rate: {from: 0, to: 1}
      crossover_rate: {from: 0, to: 1}
      genome_length: [[2, 5], [3, 3], [3, 5], [4, 10]]
      mutation_weights.correct: {from: 0.1, to: 100, scale: log}
      mutation_weights.shorten: {from: 0.1, to: 100, scale: log}
      mutation_weights.delete: {from: 0.1, to: 100, scale: log}
