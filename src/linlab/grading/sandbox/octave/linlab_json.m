function text = linlab_json(value)
  % JSON in ASCII. A row or a column becomes a flat list, and a matrix a list of its rows.
  if isa(value, 'table')
    value = table2cell(value);
  elseif isa(value, 'string') || isa(value, 'categorical')
    value = cellstr(value);
    if numel(value) == 1, value = value{1}; end
  elseif ischar(value) && size(value, 1) > 1
    value = cellstr(value);
  elseif ~(ischar(value) || iscell(value) || isstruct(value) || islogical(value))
    value = full(double(value));
  end
  if ischar(value)
    text = ['"' in_ascii(strrep(strrep(value, '\', '\\'), '"', '\"')) '"'];
  elseif isnumeric(value) && ndims(value) == 2 && ~isempty(value) && ~any(imag(value(:)))
    if size(value, 2) == 1, value = value.'; end
    text = sprintf(['[' repmat('%.17g, ', 1, size(value, 2) - 1) '%.17g], '], real(value).');
    text = regexprep(lower(text(1:end - 2)), '(-?inf|nan)', '"$1"');
    if size(value, 1) > 1, text = ['[' text ']']; end
    if numel(value) == 1, text = text(2:end - 1); end
  elseif numel(value) ~= 1 || iscell(value)
    if ndims(value) > 2
      parts = num2cell(value(:, :, :), [1 2]);
    elseif min(size(value)) > 1
      parts = cell(1, size(value, 1));
      for row = 1:numel(parts), parts{row} = value(row, :); end
    elseif iscell(value)
      parts = value;
    else
      parts = num2cell(value);
    end
    text = ['[' joined(cellfun(@linlab_json, parts, 'UniformOutput', false), ', ') ']'];
  elseif isstruct(value)
    pair = @(name) [linlab_json(name) ': ' linlab_json(value.(name))];
    text = ['{' joined(cellfun(pair, fieldnames(value), 'UniformOutput', false), ', ') '}'];
  elseif islogical(value)
    text = mat2str(full(value));
  else
    text = ['"' num2str(value, 17) '"'];
  end
end

function text = in_ascii(text)
  if all(double(text) >= 32 & double(text) < 127), return; end
  units = typecast(unicode2native(text, 'UTF-16LE'), 'uint16');
  parts = arrayfun(@(unit) sprintf('\\u%04x', unit), units, 'UniformOutput', false);
  printable = units >= 32 & units < 127;
  parts(printable) = num2cell(char(units(printable)));
  text = [parts{:}];
end

function text = joined(parts, between)
  parts = [parts(:)'; repmat({between}, 1, numel(parts))];
  text = ['' parts{1:end - 1}];
end
