function count = linlab_variables(scope, most_calls)
  % Report the caller's variables. A place that is visited very often holds steps, not results.
  % A scope that begins with @ is a snapshot, as in guest/scopes.py.
  mlock();
  persistent calls = struct() snapshots_left = 60;
  snapshot = strncmp(scope, '@', 1);
  if ~isempty(scope)
    if ~isfield(calls, scope), calls.(scope) = 0; end
    count = ++calls.(scope);
    if count == most_calls + 1, linlab_send(['{"busy": "' scope '"}']); end
    if count > most_calls || (snapshot && snapshots_left-- <= 0), return; end
    scope = sprintf('%s#%d', scope, count);
  end
  found = {};
  last = evalin('caller', 'ans', '[]');  % evalin itself sets it
  for name = setdiff(evalin('caller', 'who()')', {'ans'})(:)'
    if strncmp(name, 'linlab_', 7), continue; end
    value = evalin('caller', name{1});
    if ~snapshot || sizeof(value) <= 2400, found = [found, linlab_numbers(name{1}, value)]; end
  end
  assignin('caller', 'ans', last);
  linlab_send(['{"scope": "' scope '", "variables": [' strjoin(found, ', ') ']}']);
end
