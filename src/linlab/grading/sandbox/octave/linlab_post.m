function linlab_post(key, record)
  % As Outbox in guest/outbox.py. Without arguments it sends what is held; with one, it holds all from now on.
  mlock();
  persistent keys = {} held = {} room = 2e6;
  if nargin == 1
    room = 0;
  elseif nargin == 2 && numel(record) <= 2e6
    at = [find(strcmp(keys, key)), numel(keys) + 1](1);
    if at <= 200, [keys{at}, held{at}] = deal(key, record); end
    room -= numel(record) + 1e4;
  end
  if nargin == 0 || room > 0
    cellfun(@linlab_send, held(cumsum(cellfun(@numel, held)) <= 4e6));
    keys = held = {};
  end
end
