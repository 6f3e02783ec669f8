function found = linlab_numbers(name, value, most = 3000, depth = 3)
  % JSON for each array of real numbers in `value`: its name, its shape, and its values row by row.
  found = {};
  if isobject(value) || isempty(value) || depth == 0
  elseif isnumeric(value) && isreal(value) && ismatrix(value)
    if numel(value) <= most
      text = regexprep(sprintf('%.17g,', full(double(value.')))(1:end - 1), {'Inf', 'NA'}, {'Infinity', 'NaN'});
      found = {sprintf('[%s, [%d, %d], [%s]]', jsonencode(name), size(value), text)};
    elseif most > 60 && ~isvector(value) && min(size(value)) <= 40
      if rows(value) <= 40, value = value.'; end
      head = value(1:floor(most / columns(value)), :);
      found = [linlab_numbers([name '[:]'], head), linlab_numbers([name '[-1]'], value(end, :))];
    end
  elseif iscell(value)
    for index = 1:min(numel(value), 24)
      found = [found, linlab_numbers(sprintf('%s{%d}', name, index), value{index}, most, depth - 1)];
    end
  elseif isstruct(value)
    for index = 1:min(numel(value), 24)
      label = merge(isscalar(value), name, sprintf('%s(%d)', name, index));
      for field = fieldnames(value)'
        found = [found, linlab_numbers([label '.' field{1}], value(index).(field{1}), most, depth - 1)];
      end
    end
  end
end
