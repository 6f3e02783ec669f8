title: The perceptron criterion
datasets:
  pair: {path: ../../../data/dhs5.csv, classes: [1, 3]}
tasks:
  lab:
    dataset: pair
    method: perceptron
    settings: {update: batch, rate: 0.1, init: ones}
    points: 10
