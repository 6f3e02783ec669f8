function [numbers, text, raw] = xlsread(varargin)
  % The numbers are without the outer rows and columns that hold none.
  [text, numbers] = linlab_cells(varargin{:});
  found = ~isnan(numbers);
  raw = text;
  raw(found) = num2cell(numbers(found));
  text(found) = {''};
  [down, across] = find(found);
  numbers = numbers(min(down):max(down), min(across):max(across));
end
