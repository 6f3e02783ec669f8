function submit(task, varargin)
  % In place of the handout's: it reports to the grader, and writes no file.
  if mod(numel(varargin), 2)
    error('submit: after the task, give a name and a value for each item');
  end
  for at = find(~cellfun(@(value) isa(value, 'linlab_model') || isempty(value), varargin(2:2:end))) * 2
    key = sprintf('"task": %s, "item": %s', linlab_json(num2str(task)), linlab_json(varargin{at - 1}));
    linlab_post(key, ['{' key ', "value": ' jsonencode(linlab_json(varargin{at})) '}']);
  end
end
