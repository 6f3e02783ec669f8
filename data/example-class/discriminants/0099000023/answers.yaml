fisher:
  weights: [-0.0208, -0.3832, 0.2137, -0.0767]
mse:
  weights: [0.7826, -0.3339, 0.2879]
  separable: true
ho-kashyap:
  weights: [0.4814, 0.3454, -0.2515]
  separable: false
machine:
  weights: [[3.0, 48.6, 104.5], [19.0, 35.4, 115.2], [-101.0, 21.0, 94.3]]
  iterations: 459
