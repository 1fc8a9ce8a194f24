# Sweeps one option of minisat. docs/guides/any-program.md says how to generate the instances.
kind: program
instances: [cnf/easy/*.cnf, cnf/hard/*.cnf]    # each entry is a group, and each file is an instance
timeout: 30s
ok_exit: [10, 20]                              # satisfiable and unsatisfiable
metrics:
  conflicts: {pattern: 'conflicts\s*:\s*(\d+)', better: lower}
objective: conflicts
baseline: {command: [minisat, "{instance}"]}
contenders:
  decay:
    command: [minisat, "-var-decay={decay}", "{instance}"]
    sweep: {params.decay: [0.6, 0.8, 0.95]}
