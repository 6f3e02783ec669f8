title: Perceptron exercises
datasets:
  first: {path: ../../../data/dhs5.csv, classes: [1, 2]}
  second: {path: ../../../data/dhs5.csv, classes: [2, 3]}
tasks:
  batch12:
    dataset: first
    method: perceptron
    settings: {update: batch, rate: 1, init: zeros}
    points: 10
  batch23:
    dataset: second
    method: perceptron
    settings: {update: batch, rate: 1, init: zeros}
    points: 10
  single12:
    dataset: first
    method: perceptron
    settings: {update: single, rate: 1, init: zeros}
    points: 10
