batch:
  weights: [32.0, 33.5, -24.9]
single:
  weights: [.nan, .nan, .nan]
start:
  init: [-0.9967, 0.0309, 0.2796]
  weights: [42.0033, -29.2691, 34.0796]
lab:
  separable: false
