batch:
  weights: [0, 0, 0]
single:
  weights: [13.0, -10.2, 11.3]
start:
  init: [0.559, -0.9541, 0.1553]
  weights: [38.559, -30.5541, 34.9553]
lab:
  weights: [2.0, 2.37, -2.62]
  separable: true
