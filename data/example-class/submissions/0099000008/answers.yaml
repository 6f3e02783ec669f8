batch:
  weights: [38.0, -28.2, 32.9]
single:
  weights: [13.0, -10.2, 11.3]
start:
  init: [-0.4684, -0.4306, -0.4928]
  weights: [39.5316, -26.6306, 31.2072]
lab:
  separable: false
