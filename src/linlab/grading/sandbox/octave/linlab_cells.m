function [cells, numbers, first] = linlab_cells(file, varargin)
  % The cells of a text file or a sheet, their numbers or NaN, and the first row that is no header.
  options = linlab_text([{file}, varargin]);
  [file, options] = deal(options{1}, options(2:end));
  if ~exist(file, 'file')  % MATLAB adds the ending, and the folder may be one on the student's machine
    endings = {'.xlsx', '.xls', '.csv', '.txt'};
    file = [glob([strcat(file, endings), strcat(regexprep(file, '^.*[\\/]', ''), endings)]); {file}]{1};
  end
  if ~isempty(options) && isequal(options{1}, 'Sheet'), options(1) = []; end
  if mod(numel(options), 2)
    [file, options] = deal([file '#' num2str(options{1})], options(2:end));
  end
  harmless = {'VariableNamingRule', 'PreserveVariableNames', 'ReadVariableNames', 'Delimiter', 'FileType', ...
              'TextType', 'Encoding', 'NumHeaderLines', 'HeaderLines'};
  assert(all(ismember(options(1:2:end), harmless)), 'an option for reading files is not supported');
  lines = strtrim(regexp(__u8_validate__(fileread(file)), '[^\r\n]+', 'match'));
  lines = strrep(lines(~cellfun(@isempty, lines)), char([239 187 191]), '');
  lines = lines(1 + sum([options{2 * find(endsWith([options(1:2:end), {''}], 'HeaderLines'))}]):end);
  gaps = {'\s*,\s*', '\s*;\s*', '\s+'};
  gap = gaps{[find(ismember(',;', lines{end})), 3](1)};
  cells = regexp(lines(:), gap, 'split');
  width = max(cellfun(@numel, cells));
  cells = cellfun(@(row) [row, repmat({''}, 1, width - numel(row))], cells, 'UniformOutput', false);
  cells = regexprep(vertcat(cells{:}), '^"(.*)"$', '$1');
  numbers = str2double(cells);
  numbers(imag(numbers) ~= 0) = NaN;
  first = [find(any(~isnan(numbers), 2), 1), 2](1);
end
