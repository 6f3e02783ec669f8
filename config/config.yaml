# Data sets, variants and reports. Adding an entry takes no code: see docs/config.md.
version: 1
course: {en: Pattern Recognition, zh: 模式识别}
author: {en: Model answer, zh: 参考答案}

datasets:
  lab:
    path: data/dhs5.csv
    classes: [1, 3]
    edits: # the write-up moved two samples of the second class
      - {move: [-3.0, -2.9], to: [-3.0, 6]}
      - {move: [2.9, 2.1], to: [2.9, 8]}
    public: true
  lab-one-moved:
    path: data/dhs5.csv
    classes: [1, 3]
    edits:
      - {move: [2.9, 2.1], to: [2.9, 8]}
    public: true
  lab-raw: {path: data/dhs5.csv, classes: [1, 3], public: true}

# A variant is a method with its settings (`linlab methods` lists them).
# It is trained on the data sets that it names, or else on all.
variants:
  batch: {method: perceptron, update: batch, rate: 0.1, init: ones, datasets: &lab [lab, lab-one-moved, lab-raw]}
  listing: {method: perceptron, update: batch, rate: 0.1, init: ones, rescale: true, datasets: *lab}
  single: {method: perceptron, update: single, rate: 0.1, init: ones, datasets: *lab}
  from-zeros: {method: perceptron, update: single, rate: 0.1, init: zeros, datasets: [lab]}
  restart: {method: perceptron, order: restart, rate: 0.1, init: ones, datasets: [lab]}
  shuffled: {method: perceptron, order: shuffle, seed: 1, rate: 0.1, init: ones, datasets: [lab]}
  decaying: {method: perceptron, step: 1/k, rate: 1, init: ones, datasets: [lab]}
  absolute: {method: perceptron, step: absolute, init: ones, datasets: [lab]}
  margin: {method: perceptron, margin: 1, rate: 0.1, init: ones, datasets: [lab]}
  pocket: {method: perceptron, pocket: true, rate: 0.1, init: ones, datasets: [lab-raw]}

reports:
  lab: # follows its first variant on its first data set, and compares the rest
    template: lab
    title: {en: The perceptron criterion, zh: 感知准则函数}
    datasets: [lab, lab-one-moved, lab-raw]
    variants: [batch, listing, single, from-zeros, restart, shuffled, decaying, absolute, margin, pocket]
    public: true
