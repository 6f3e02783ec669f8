batch:
  weights: [34, -30.4
