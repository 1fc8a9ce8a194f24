# Any program on any instances: a genetic algorithm in Python on the travelling salesman problem.
# Run it with --allow-commands. Every key is explained in docs/reference/program.md.
kind: program
instances: [tsp/uniform-*.txt, tsp/clustered-*.txt]    # two groups of 8 files, from tsp/generate.py
timeout: 20s

metrics:
  length: {pattern: 'length (\d+)'}    # the last match is the value
best_known: tsp/optima.csv             # adds `gap`, the percentage above the optimum
objective: gap
trace: true                            # every match and its time make the convergence curve

# There is no `baseline`, so the others are compared with the first variant.
contenders:
  ga:
    command: [python3, tsp/ga.py, "{instance}", "--seed={seed}", "--mutation={mutation}", "--population={population}"]
    sweep:
      params.mutation: [swap, reverse]
      params.population: [80, 30, 10]
