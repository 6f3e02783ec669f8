function linlab_variables(scope, most_calls)
  % Report the caller's variables. A function called very often is a helper, not a result.
  persistent calls = struct();
  if ~isempty(scope)
    if ~isfield(calls, scope), calls.(scope) = 0; end
    count = ++calls.(scope);
    if count == most_calls + 1, linlab_send(['{"busy": "' scope '"}']); end
    if count > most_calls, return; end
    scope = sprintf('%s#%d', scope, count);
  end
  found = {};
  for name = setdiff(evalin('caller', 'who()')', {'ans'})(:)'
    found = [found, linlab_numbers(name{1}, evalin('caller', name{1}))];
  end
  linlab_send(['{"scope": "' scope '", "variables": [' strjoin(found, ', ') ']}']);
end
