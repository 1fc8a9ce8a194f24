# The task of minisat.py. The untuned values are minisat's defaults.
kind: program
instances: [training/*.cnf]
ok_exit: [10, 20]
metrics:
  conflicts: {pattern: 'conflicts\s*:\s*(\d+)'}
objective: conflicts
baseline: {command: [minisat, "{instance}"]}
contenders:
  minisat:
    command: [minisat, "-var-decay={var_decay}", "-cla-decay={cla_decay}", "-rnd-freq={rnd_freq}", "-rfirst={rfirst}",
              "-rinc={rinc}", "-{luby}", "-phase-saving={phase_saving}", "-ccmin-mode={ccmin_mode}", "-{elim}", "{instance}"]
    params: {var_decay: 0.95, cla_decay: 0.999, rnd_freq: 0.0, rfirst: 100, rinc: 2.0, luby: luby, phase_saving: 2,
             ccmin_mode: 2, elim: elim}
    tune:
      params.var_decay: {from: 0.5, to: 0.999}
      params.cla_decay: {from: 0.5, to: 0.9999}
      params.rnd_freq: {from: 0.0, to: 0.2}
      params.rfirst: {from: 10, to: 10000, scale: log}
      params.rinc: {from: 1.1, to: 4.0}
      params.luby: [luby, no-luby]
      params.phase_saving: [0, 1, 2]
      params.ccmin_mode: [0, 1, 2]
      params.elim: [elim, no-elim]
