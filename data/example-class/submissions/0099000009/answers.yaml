batch:
  weights: [-19.0, 41.4, -48.6]
single:
  weights: [13.0, -10.2, 11.3]
start:
  init: [-0.3449, -0.7117, -0.6688]
  weights: [40.6551, -28.0117, 32.6312]
lab:
  weights: [10.3005, 15.0247, -10.4479]
  separable: false
