batch:
  weights: [13.0, -10.2, 11.3]
single:
  weights: [34.0, -30.4, 34.1]
start:
  init: [0.9279, 0.9205, -0.6232]
  weights: [35.9279, -20.1795, 25.3768]
lab:
  separable: false
