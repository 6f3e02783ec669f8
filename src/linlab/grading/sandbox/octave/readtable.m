function result = readtable(varargin)
  [cells, numbers, first] = linlab_cells(varargin{:});
  columns = num2cell(numbers(first:end, :), 1);
  for at = find(all(isnan(numbers(first:end, :)), 1))
    columns{at} = cells(first:end, at);
  end
  named = {};
  if first > 1, named = {'VariableNames', matlab.lang.makeValidName(cells(first - 1, :), 'ReplacementStyle', 'underscore')}; end
  result = table(columns{:}, named{:});
end
