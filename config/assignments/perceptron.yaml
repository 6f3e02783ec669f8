# The perceptron lab. Paths are relative to this file; docs/assignments.md explains every key.
format: 1
title: Perceptron lab
# For a real class, delete the next three lines: the course secret and a 5 s limit then apply.
example: true
secret: published-example-secret
time_limit: 1

datasets:
  pair: {path: ../../data/dhs5.csv, classes: [1, 2]}
  overlap: {path: ../../data/dhs5.csv, classes: [1, 3]}
  own: {per_student: {samples: 10, separable: true}}

tasks:
  batch:
    text: Separate the two classes with the batch rule.
    dataset: pair
    method: perceptron
    settings: {update: batch, rate: 1, init: zeros}
    points: 10
  single:
    text: Do the same with the single-sample rule.
    dataset: pair
    method: perceptron
    settings: {update: single, rate: 1, init: zeros}
    points: 10
  start:
    text: Run the batch rule again, from a start of your own.
    dataset: pair
    method: perceptron
    settings: {update: batch, rate: 1}
    require: [init]
    points: 10
  lab:
    text: Can a line separate these two classes? If not, you may move samples until one can; say which.
    dataset: overlap
    method: perceptron
    settings: {update: batch, rate: 0.1, init: ones}
    require: [separable]
    allow_edits: true
    points: 10
  own:
    text: Write the batch rule as a function, and run it on your own data.
    dataset: own
    method: perceptron
    settings: {update: batch, rate: 1, init: zeros}
    function: train
    points: 10
