# The studies and figures of the lecture report. Its text is in lecture.md.
# The text says what each of these variants does, which holds only for its own method.
%% set described = {
  "fisher": ["fisher", "fisher-midpoint", "fisher-weighted"],
  "gaussian-bayes": ["bayes-linear", "bayes-quadratic"],
  "ho-kashyap": ["ho-kashyap"],
  "linear-machine": ["machine", "machine-best"],
  "lms": ["batch-descent", "widrow-hoff"],
  "max-margin": ["max-margin"],
  "mse": ["mse", "mse-fisher", "quadratic", "rbf"],
  "nearest-mean": ["nearest-mean", "subclass-means"],
  "one-vs-rest": ["one-vs-rest", "elimination"],
  "pairwise": ["pairwise"],
  "perceptron": ["perceptron", "perceptron-batch"],
  "piecewise": ["piecewise"],
  "relaxation": ["relaxation", "relaxation-batch"],
  "tree": ["tree", "linear-tree", "written-tree"],
}
%% for name, method in misnamed(described)
{{ refuse("the lecture describes the variant '" ~ name ~ "' as " ~ method ~ ". Give your " ~ variants[name].method ~ " another name.") }}
%% endfor
studies:
  distance: {kind: distance, dataset: dhs5-12, variants: [max-margin]}
  directions: {kind: fisher_criterion, dataset: gaussians, variants: [fisher]}
  bayes-fisher: {kind: same_boundary, dataset: gaussians, variants: [fisher, bayes-linear]}
  square: {kind: worked_example, variants: [perceptron], points: [[[0, 0], [0, 1]], [[1, 0], [1, 1]]]}
  four-points: {kind: worked_example, variants: [mse], points: [[[1, 2], [2, 0]], [[3, 1], [2, 3]]]}
  mse-fisher: {kind: same_boundary, dataset: gaussians, variants: [fisher-weighted, mse-fisher, mse]}
  towards-bayes: {kind: towards_bayes, variants: [mse]}
  undecided: {kind: undecided, dataset: three, variants: [one-vs-rest, elimination, pairwise, machine]}
  cubic: {kind: polynomial, coefficients: [1, 2, 3, 4], at: [-2, -1, 0, 1, 2, 3]}

figures:
  normal: {kind: normal, dataset: dhs5-12, study: distance}
  mapping: {kind: mapping, dataset: interval, variants: [quadratic]}
  maps: {kind: construction, dataset: xor, variants: [mse, quadratic, rbf], columns: 3}
  directions: {kind: directions, study: directions}
  thresholds: {kind: thresholds, dataset: gaussians, variants: [fisher]}
  thresholds-3d: {kind: thresholds, dataset: dhs3-23, variants: [fisher]}
  iris: {kind: boundary, dataset: iris, variants: [fisher]}
  solutions: {kind: construction, dataset: dhs5-12, variants: [perceptron, max-margin]}
  corrections: {kind: curves, dataset: dhs5-12, variants: [perceptron, perceptron-batch]}
  cone: {kind: weight_space, dataset: dhs5-12, variants: [perceptron]}
  descent: {kind: curves, dataset: dhs5-12, variants: [batch-descent, widrow-hoff], log: true}
  towards-bayes: {kind: towards_bayes, study: towards-bayes}
  miss: {kind: construction, dataset: dhs5-12, variants: [mse, ho-kashyap]}
  undecided: {kind: construction, dataset: three, variants: [one-vs-rest, elimination, pairwise, machine]}
  written-tree: {kind: tree, dataset: tree-example, variants: [written-tree]}
  tree: {kind: tree, dataset: dhs5-12, variants: [tree]}
  means: {kind: construction, dataset: gaussians, variants: [nearest-mean, fisher]}
  pieces: {kind: construction, dataset: clusters, variants: [nearest-mean, subclass-means, piecewise], columns: 3}
  linear-tree: {kind: tree, dataset: dhs5, variants: [linear-tree]}
  shapes: {kind: construction, dataset: xor, variants: [perceptron, piecewise, bayes-quadratic], columns: 3}
