# `linlab run reports` builds the reports named here. Paths start from the course folder.
version: 1
course: ""
author: ""

datasets:
  starter: # Duda, Hart and Stork, Pattern Classification, 2nd ed., chapter 5: classes 1 and 2
    path: data/starter.csv
    evaluate: {folds: 5, repeats: 3}

# A variant is a method with its settings. `linlab methods` lists them.
variants:
  perceptron: {method: perceptron}
  batch: {method: perceptron, update: batch}
  fisher: {method: fisher}
  mse: {method: mse}

reports:
  starter:
    template: data # to change its words, run `linlab template data`
    title: {en: A first report, zh: 第一份实验报告}
    datasets: [starter]
    variants: [perceptron, batch, fisher, mse]

# Each is set in config/assignments/<name>.yaml. Its roster.csv, submissions.zip (or a folder, submissions/),
# sheet.csv and overrides.yaml go in data/private/<name>/. Then `linlab run handouts` and `linlab run grade`.
assignments:
  week1:
