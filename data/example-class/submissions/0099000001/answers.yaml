batch:
  weights: [34.0, -30.4, 34.1]
  iterations: 23
single:
  weights: [13.0, -10.2, 11.3]
start:
  init: [-0.556, 0.7415, -0.5866]
  weights: [33.444, -29.8585, 31.8134]
lab:
  weights: [3.4, 4.07, -2.76]
  separable: false
  edits: [{from: [2.9, 2.1], to: [2.9, 8]}]
