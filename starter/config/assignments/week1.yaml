# An assignment to start from. Paths are relative to this file.
format: 1
title: Perceptron lab
language: en # or zh, for handouts and feedback
closed: false # true once no more hand-ins are due, so that model answers may be published

datasets:
  own: {per_student: {samples: 10, separable: true}}
  # One table for everyone:
  # table: {path: ../../data/starter.csv}

tasks:
  batch:
    text: Write the batch perceptron rule, and separate the two classes with it.
    dataset: own
    method: perceptron
    settings: {update: batch, rate: 1, init: zeros} # a setting left out is the student's choice
    points: 10
    function: train # asks for a program with train(X, y), which is also run on unseen data
