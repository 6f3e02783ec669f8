fisher:
  weights: [-0.020728, -0.38286, 0.213507, -0.076711]
mse:
  weights: [0.7826, -0.3339, 0.2879]
  separable: false
ho-kashyap:
  weights: [0.4814, 0.3454, -0.2515]
  separable: false
machine:
  weights: [[33.0, 17.9, -0.2], [54.0, 2.5, 12.4], [-87.0, -20.4, -12.2]]
  iterations: 612
