function part = subsref(self, index)
  chosen = linlab_text(in_a_cell(index(1).subs));
  if strcmp(index(1).type, '.') && strcmp(chosen, 'Properties')
    part.VariableNames = self.names;
  else
    if strcmp(index(1).type, '.'), chosen = [{':'}, chosen]; end
    [rows, which] = chosen{:};
    if iscell(which) || (ischar(which) && ~strcmp(which, ':'))
      [~, which] = ismember(which, self.names);
    end
    columns = cellfun(@(column) column(rows, :), self.columns(which), 'UniformOutput', false);
    if strcmp(index(1).type, '()')
      part = table(columns{:}, 'VariableNames', self.names(which));
    else
      part = [columns{:}];
    end
  end
  if numel(index) > 1, part = subsref(part, index(2:end)); end
end

function values = in_a_cell(values)
  if ~iscell(values), values = {values}; end
end
