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

  # The lecture's data sets.
  dhs5-12: {path: data/dhs5.csv, classes: [1, 2], evaluate: &folds {folds: 5, repeats: 2}, public: true}
  dhs3-23: {path: data/dhs3.csv, classes: [2, 3], evaluate: *folds, public: true}
  gaussians: {generate: {kind: gaussians, samples: [90, 30], seed: 1}, evaluate: *folds, public: true}
  interval: {generate: {kind: interval, samples: 40, seed: 1}, evaluate: *folds, public: true}
  xor: {generate: {kind: xor, samples: 80, seed: 1}, evaluate: *folds, public: true}
  clusters: {generate: {kind: clusters, samples: 120, seed: 1}, evaluate: *folds, public: true}
  dhs5: {path: data/dhs5.csv, evaluate: *folds, public: true}
  iris: {path: data/iris.csv, evaluate: *folds, public: true}
  three: {generate: {kind: gaussians, classes: 3, samples: 60, spread: 0.4, seed: 1}, public: true}
  tree-example: {path: data/tree-example.csv, public: true}

# A variant is a method with its settings (`linlab methods` lists them).
# It is trained on the data sets that it names, or else on all.
variants:
  batch: {method: perceptron, update: batch, rate: 0.1, init: ones}
  listing: {method: perceptron, update: batch, rate: 0.1, init: ones, rescale: true, datasets: [lab, lab-one-moved, lab-raw]}
  single: {method: perceptron, update: single, rate: 0.1, init: ones}
  from-zeros: {method: perceptron, update: single, rate: 0.1, init: zeros, datasets: [lab]}
  restart: {method: perceptron, order: restart, rate: 0.1, init: ones, datasets: [lab]}
  shuffled: {method: perceptron, order: shuffle, seed: 1, rate: 0.1, init: ones, datasets: [lab]}
  decaying: {method: perceptron, step: 1/k, rate: 1, init: ones, datasets: [lab]}
  absolute: {method: perceptron, step: absolute, init: ones, datasets: [lab]}
  margin: {method: perceptron, margin: 1, rate: 0.1, init: ones, datasets: [lab]}
  pocket: {method: perceptron, pocket: true, rate: 0.1, init: ones, datasets: [lab-raw]}

  # The lecture's methods for two classes ...
  perceptron: {method: perceptron, pocket: true, max_epochs: 200, datasets: &two [dhs5-12, dhs3-23, gaussians, interval, xor, clusters]}
  relaxation: {method: relaxation, max_epochs: 1000, datasets: *two}
  widrow-hoff: {method: lms, datasets: *two}
  ho-kashyap: {method: ho-kashyap, datasets: *two}
  max-margin: {method: max-margin, datasets: *two}
  # ... for several ...
  one-vs-rest: {method: one-vs-rest, base: {method: max-margin}, datasets: &several [dhs5, iris, three]}
  pairwise: {method: pairwise, base: {method: max-margin}, datasets: *several}
  machine: {method: linear-machine, pocket: true, max_epochs: 200, datasets: *several}
  # ... for any number ...
  fisher: {method: fisher, datasets: &any [dhs5-12, dhs3-23, gaussians, interval, xor, clusters, dhs5, iris]}
  mse: {method: mse, datasets: *any}
  quadratic: {method: mse, features: {polynomial: 2}, datasets: *any}
  rbf: {method: mse, features: {rbf: {centers: 6}}, datasets: *any}
  bayes-quadratic: {method: gaussian-bayes, covariance: separate, datasets: *any}
  nearest-mean: {method: nearest-mean, datasets: *any}
  subclass-means: {method: nearest-mean, subclasses: 3, datasets: *any}
  piecewise: {method: piecewise, pieces: 3, pocket: true, max_epochs: 200, datasets: *any}
  tree: {method: tree, datasets: *any}
  # ... and those that make one point.
  perceptron-batch: {method: perceptron, update: batch, datasets: [dhs5-12]}
  relaxation-batch: {method: relaxation, update: batch, datasets: [dhs5-12]}
  batch-descent: {method: lms, update: batch, datasets: [dhs5-12]}
  fisher-midpoint: {method: fisher, threshold: midpoint, datasets: [gaussians]}
  fisher-weighted: {method: fisher, threshold: weighted, datasets: [gaussians]}
  mse-fisher: {method: mse, targets: fisher, datasets: [gaussians]}
  bayes-linear: {method: gaussian-bayes, covariance: shared, datasets: [gaussians]}
  elimination: {method: one-vs-rest, base: {method: max-margin}, eliminate: true, datasets: [three]}
  machine-best: {method: linear-machine, rivals: best, datasets: [three]}
  linear-tree: {method: tree, tests: linear, datasets: [dhs5]}
  written-tree:
    method: tree
    root:
      if: x2 <= 5
      then: {if: x1 <= 2, then: 1, else: {if: x2 <= 2, then: 2, else: 3}}
      else: {if: x3 <= 4, then: 2, else: 3}
    datasets: [tree-example]

reports:
  lab: # follows its first variant on its first data set, and compares the rest
    template: lab
    title: {en: The perceptron criterion, zh: 感知准则函数}
    datasets: [lab, lab-one-moved, lab-raw]
    variants: [batch, listing, single, from-zeros, restart, shuffled, decaying, absolute, margin, pocket]
    public: true
  lecture: # its closing table takes any further data set or variant listed here
    template: lecture
    title: {en: Linear discriminant functions, zh: 线性判别函数}
    datasets: [dhs5-12, dhs3-23, gaussians, interval, xor, clusters, dhs5, iris, three, tree-example]
    variants: [
      fisher, fisher-midpoint, fisher-weighted, bayes-linear, perceptron, perceptron-batch, relaxation,
      relaxation-batch, max-margin, mse, mse-fisher, batch-descent, widrow-hoff, ho-kashyap, one-vs-rest,
      elimination, pairwise, machine, machine-best, nearest-mean, subclass-means, piecewise, tree, linear-tree,
      written-tree, quadratic, rbf, bayes-quadratic,
    ]
    public: true

# Hand-ins, roster, overrides and platform sheet go in data/private/<name>/ unless named here: see docs/grading.md.
assignments:
  perceptron: # a made-up class
    path: config/assignments/perceptron.yaml
    submissions: data/example-class/submissions
    roster: data/example-class/roster.csv
  discriminants:
    path: config/assignments/discriminants.yaml
    submissions: data/example-class/discriminants
