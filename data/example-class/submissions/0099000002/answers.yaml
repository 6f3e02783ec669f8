batch:
  weights: [-30.4, 34.1, 34.0]
  iterations: 24
single:
  weights: [-12.5, 10.6, 22.0]
  iterations: 40
start:
  init: [0.8372, -0.0232, 0.2235]
  weights: [41.8372, -27.1232, 32.2235]
lab:
  separable: false
