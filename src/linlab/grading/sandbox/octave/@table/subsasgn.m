function self = subsasgn(self, index, value)
  % Only `T.name = ...`, `T.name(rows) = ...` and new names for the columns.
  assert(index(1).type, '.');
  if strcmp(index(1).subs, 'Properties')
    self.names = cellstr(subsasgn(struct('VariableNames', {self.names}), index(2:end), value).VariableNames);
    return
  end
  at = [find(strcmp(self.names, index(1).subs)), numel(self.names) + 1](1);
  if numel(index) > 1, value = subsasgn(self.columns{at}, index(2:end), value); end
  [self.names{at}, self.columns{at}] = deal(index(1).subs, value);
end
