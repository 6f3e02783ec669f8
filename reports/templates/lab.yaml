# The studies and figures that lab.md shows. Each becomes a job.
%% set main = datasets[0]
%% set featured = runs[main] | first | default(none)
%% if not featured or variants[featured].method != "perceptron"
{{ refuse("the lab follows a perceptron on '" ~ main ~ "'. List one that is trained there first in 'variants'.") }}
%% endif
%% set rescaled = roles(runs[main]).rescaled
preview: fan
studies:
  rates: {kind: rate_and_start, dataset: {{ main }}, variants: [{{ featured }}]}
figures:
  raw: {kind: scatter, dataset: {{ main }}, raw: true}
  overlap: {kind: overlap, dataset: {{ main }}, raw: true}
  edits: {kind: edits, dataset: {{ main }}}
  fan: {kind: fan, dataset: {{ main }}, variants: [{{ featured }}]}
  sweep: {kind: sweep, dataset: {{ main }}, variants: [{{ featured }}]}
  weights: {kind: weight_space, dataset: {{ main }}, variants: [{{ featured }}]}
  curves: {kind: curves, dataset: {{ main }}, variants: [{{ featured }}]}
  boundaries: {kind: boundary, dataset: {{ main }}, variants: {{ runs[main][:9] }}, columns: 3}
%% if rescaled
  rescaled: {kind: fan, dataset: {{ main }}, variants: [{{ rescaled }}]}
%% endif
