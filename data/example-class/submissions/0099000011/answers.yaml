batch:
  weights: [19.0, -25.8, 49.1]
  iterations: 10
single:
  weights: [13.0, -10.2, 11.3]
start:
  init: [-0.9514, -0.5909, 0.3997]
  weights: [35.0486, -28.7909, 31.9997]
lab:
  separable: false
