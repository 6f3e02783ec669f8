batch:
  weights: [0.0, -33.4, 34.2]
  iterations: 100
single:
  weights: [13.0, -10.2, 11.3]
start:
  weights: [30.8123, -29.5471, 32.2935]
lab:
  separable: false
