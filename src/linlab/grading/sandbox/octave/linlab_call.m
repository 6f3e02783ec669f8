function linlab_call(name, outputs, X, y)
  linlab_post('hold');
  results = cell(size(outputs));
  [results{:}] = feval(name, X, y);
  if isa(results{1}, 'linlab_model'), logical(results{1}); end  % an error: there is no result
  found = [cellfun(@linlab_numbers, outputs, results, 'UniformOutput', false){:}, {}];
  linlab_send(['{"variables": [' strjoin(found, ', ') ']}']);
end
