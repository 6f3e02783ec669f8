function self = table(varargin)
  % MATLAB's, as far as reading data needs: named columns of numbers or of text.
  names = arrayfun(@(at) sprintf('Var%d', at), 1:nargin, 'UniformOutput', false);
  if nargin > 2 && isequal(varargin{end - 1}, 'VariableNames')
    [names, varargin] = deal(cellstr(varargin{end}), varargin(1:end - 2));
  end
  self = class(struct('names', {names}, 'columns', {varargin}), 'table');
end
