batch:
  weights: [34.0, -30.4, 34.1]
  iterations: 23
single:
  weights: [13.0, -10.2, 11.3]
start:
  init: [-0.061, 0.9629, -0.2021]
  weights: [34.939, -25.5371, 29.4979]
lab:
  separable: false
