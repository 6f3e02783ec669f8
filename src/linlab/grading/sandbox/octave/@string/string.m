function self = string(value = {})
  % MATLAB's strings and categories. Octave would take "k = " + k for arithmetic on characters.
  if isnumeric(value) || islogical(value)
    value = num2cell(value);
  elseif ~iscell(value)
    value = cellstr(value);
  end
  self = class(struct('text', {cellfun(@num2str, value, 'UniformOutput', false)}), 'string');
end
