function values = linlab_text(values)
  % With each string as characters, and each array of strings as cells of them.
  for at = find(cellfun(@(value) isa(value, 'string'), values))
    values{at} = cellstr(values{at});
    if isscalar(values{at}), values(at) = values{at}; end
  end
end
