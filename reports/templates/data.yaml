# The figures of the report on any one data set. Its text is in data.en.md and data.zh.md.
%% if datasets | length > 1
{{ refuse("the template 'data' reports on one data set. Give each a report of its own.") }}
%% endif
%% set on = datasets[0]
%% set correcting = ["perceptron", "linear-machine", "piecewise", "relaxation"]
%% set found = namespace(followed=[], fisher=[])
%% for name in runs[on]
%% set found.followed = found.followed + ([name] if variants[name].method in correcting else [])
%% set found.fisher = found.fisher + ([name] if variants[name].method == "fisher" else [])
%% endfor
figures:
  samples: {kind: scatter, dataset: {{ on }} }
  features: {kind: distributions, dataset: {{ on }} }
  overlap: {kind: overlap, dataset: {{ on }} }
  decisions: {kind: decisions, dataset: {{ on }}, variants: {{ runs[on] }} }
  comparison: {kind: comparison, dataset: {{ on }}, variants: {{ runs[on] }} }
%% if found.followed
  curves: {kind: curves, dataset: {{ on }}, variants: {{ found.followed[:1] }} }
  sweep: {kind: sweep, dataset: {{ on }}, variants: {{ found.followed[:1] }} }
%% endif
%% if found.fisher
  thresholds: {kind: thresholds, dataset: {{ on }}, variants: {{ found.fisher[:1] }} }
%% endif
