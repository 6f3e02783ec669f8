title: Batch perceptron
datasets:
  pair: {path: ../../../data/dhs5.csv, classes: [1, 2]}
tasks:
  batch12:
    dataset: pair
    method: perceptron
    settings: {update: batch, rate: 1, init: zeros}
    points: 10
