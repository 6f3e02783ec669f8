batch:
  weights: [34.0, -30.4, 34.1]
  iterations: 23
single:
  weights: [13.0, -10.2, 11.3]
start:
  init: [0.6275, 0.0929, 0.5417]
  weights: [37.6275, -28.0071, 32.7417]
lab:
  separable: false
