fisher:
  weights: [-0.8603, 0.4798, -0.1723]
mse:
  weights: [0.7826, -0.3339, 0.2879]
  separable: true
ho-kashyap:
  weights: [0.4799, 0.3406, -0.2482]
  separable: false
machine:
  weights: [[3.0, 19.0, -101.0], [48.6, 35.4, 21.0], [104.5, 115.2, 94.3]]
  iterations: 459
