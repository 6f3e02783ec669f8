batch:
  weights: [0.0, -33.4, 34.2]
  iterations: 100
single:
  weights: [13.0, -10.2, 11.3]
start:
  init: [0.9712, -0.4818, 0.605]
  weights: [36.9712, -29.7818, 33.805]
lab:
  separable: false
