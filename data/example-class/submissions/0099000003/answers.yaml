batch:
  weights: [-34.0, 30.4, -34.1]
  iterations: 25
single:
  weights: [-9.0, 8.2, -9.0]
  iterations: 21
start:
  init: [0.5318, 0.0368, -0.4064]
  weights: [41.5318, -31.5632, 36.7936]
lab:
  separable: false
