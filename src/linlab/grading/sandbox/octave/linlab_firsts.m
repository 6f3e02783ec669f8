function linlab_firsts(scope)
  % As Firsts in guest/scopes.py. Without arguments it sends what is held, and begins afresh.
  mlock();
  persistent held = struct() room = 1e5;
  if nargin == 0
    entry = @(scope) ['"' scope{1}(2:end) '": [' strjoin(held.(scope{1}), ', ') ']'];
    linlab_send(['{"firsts": {' strjoin(arrayfun(entry, fieldnames(held)', 'UniformOutput', false), ', ') '}}']);
    [held, room] = deal(struct(), 1e5);
    clear -global linlab_calls_*;
  elseif (room -= 500) > 0
    scope = ['_' scope];  % a field needs a name
    if ~isfield(held, scope), held.(scope) = {}; end
    last = evalin('caller', 'ans', '[]');  % evalin itself sets it
    for name = evalin('caller', 'who()')'
      if strcmp(name, 'ans') || strncmp(name, 'linlab_', 7), continue; end
      for found = linlab_numbers(name{1}, evalin('caller', name{1}), 60)
        if ~any(strcmp(held.(scope), found)) && (room -= numel(found{1})) > 0, held.(scope)(end + 1) = found; end
      end
    end
    assignin('caller', 'ans', last);
  end
end
