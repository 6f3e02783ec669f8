batch:
  weights: [34.0, -30.4, 34.1]
  iterations: 23
single:
  weights: [13.0, -10.2, 11.3]
start:
  init: [-0.0301, -0.9418, -0.8269]
  weights: [37.9699, -21.9418, 27.5731]
lab:
  separable: false
own:
  weights: [-29.0, 1.9, -20.42]
