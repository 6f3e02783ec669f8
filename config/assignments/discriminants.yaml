# Fisher, least squares, Ho-Kashyap and several classes. docs/assignments.md explains every key.
format: 1
title: Linear discriminants
example: true   # delete this line for a real class, so that its answers cannot be published

datasets:
  solid: {path: ../../data/dhs3.csv, classes: [2, 3]}
  pair: {path: ../../data/dhs5.csv, classes: [1, 2]}
  overlap: {path: ../../data/dhs5.csv, classes: [1, 3]}
  three: {path: ../../data/dhs5.csv, classes: [2, 3, 4]}

tasks:
  fisher:
    text: Find Fisher's direction for these two classes, and a threshold along it.
    dataset: solid
    method: fisher
    points: 10
  mse:
    text: Solve Za = b in least squares. Does the result separate the classes? Could another line?
    dataset: pair
    method: mse
    settings: {targets: ones}
    require: [separable]
    points: 10
  ho-kashyap:
    text: Decide with the Ho-Kashyap procedure whether a line separates these classes.
    dataset: overlap
    method: ho-kashyap
    settings: {b0: 1}
    require: [separable]
    points: 10
  machine:
    text: Train a linear machine for three classes.
    dataset: three
    method: linear-machine
    settings: {rivals: all, rate: 1, init: zeros}
    require: [iterations]
    points: 10
